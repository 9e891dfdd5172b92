package ldscope.diagnosis.evidence;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Fix;
import ldscope.elf.CxxNames;
import ldscope.loader.LoadedObject;

/** A symbol that is undefined only because its library was built for the other {@code std::string}. */
public record OtherStringAbi(Breakage breakage, LoadedObject library, String export) {
    /** Each try reads all the exports in scope, and one mismatch shows in most of a file's symbols. */
    private static final int MOST_TRIED = 4;

    public static Optional<OtherStringAbi> among(List<Breakage> breakages) {
        return breakages.stream()
                .filter(breakage -> breakage.symbol()
                        .filter(symbol -> symbol.name().startsWith("_Z"))
                        .isPresent())
                .limit(MOST_TRIED)
                .flatMap(breakage -> Stream.concat(
                                breakage.asker().load().scope().stream(), breakage.program().objects().stream())
                        .distinct()
                        .flatMap(library -> CxxNames.underOtherStringAbi(
                                breakage.symbol().orElseThrow().name(),
                                library.elf().symbols())
                                .map(export -> new OtherStringAbi(breakage, library, export))
                                .stream()))
                .findFirst();
    }

    public void describe(Finding.Builder finding) {
        boolean isNew = CxxNames.hasNewStringAbi(export);
        String asker = breakage.asker().name();
        finding.detail(library.name() + " has the same function under the other C++ string ABI: "
                        + CxxNames.demangle(export) + ".")
                .detail(asker + " was built for the " + (isNew ? "old" : "C++11") + " std::string, and "
                        + library.name() + " for the " + (isNew ? "C++11" : "old") + " one.")
                .fix(Fix.advice("Rebuild " + asker + " with -D_GLIBCXX_USE_CXX11_ABI=" + (isNew ? 1 : 0)
                        + ", or install the build of it that was made so"));
    }
}
