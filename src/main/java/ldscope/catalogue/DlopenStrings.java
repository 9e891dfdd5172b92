package ldscope.catalogue;

import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import ldscope.elf.ElfData;
import ldscope.elf.ElfFile;
import ldscope.elf.Reference;

/** What a file that imports {@code dlopen} may hand to it, by the rules of {@code capture.ini}, which the collector follows too. */
public record DlopenStrings(List<String> libraries, List<String> folders) {
    public static final DlopenStrings NONE = new DlopenStrings(List.of(), List.of());

    private static final Reference DLOPEN = Reference.to("dlopen");

    private static final Predicate<String> LIBRARY =
            Pattern.compile(CaptureRules.words("opened-library").get(0)).asMatchPredicate();
    private static final Predicate<String> FOLDER =
            Pattern.compile(CaptureRules.words("opened-folder").get(0)).asMatchPredicate();

    /** Where wheels keep libraries, as patterns below {@code site-packages}. */
    public static final List<String> WHEEL_FOLDERS = CaptureRules.words("wheel-folders");

    public static boolean mayBeIn(ElfFile elf) {
        return elf.symbols().importNamed(DLOPEN).isPresent();
    }

    public static DlopenStrings in(ElfData data) throws IOException {
        List<String> all = data.constants(CaptureRules.number("largest-constants"), LIBRARY.or(FOLDER));
        return new DlopenStrings(
                all.stream().filter(LIBRARY).distinct().toList(),
                all.stream().filter(LIBRARY.negate()).distinct().toList());
    }
}
