package ldscope.paste.clues;

import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import ldscope.paste.clues.Clue.Missing;
import ldscope.paste.clues.Clue.MissingVersion;
import ldscope.paste.clues.Clue.NotExported;
import ldscope.paste.clues.Clue.Rejected;
import ldscope.paste.clues.Clue.Unbound;
import ldscope.paste.clues.Clue.Unopened;
import ldscope.paste.clues.Clue.Unversioned;
import ldscope.paste.clues.Passage.Origin;
import org.jspecify.annotations.Nullable;

/** Finds the messages of glibc's and musl's loaders, of GNU ld, and of plugin hosts. */
final class ErrorMessages {
    /** @param hint phrases in lower case, without one of which the pattern cannot match, to spare most texts most scans */
    private record Form(Origin origin, String hint, Pattern pattern, Function<Matcher, Clue> clue) {
        Form(Origin origin, String hint, String sentence, Function<Matcher, Clue> clue) {
            this(origin, hint, Phrase.of(sentence), clue);
        }
    }

    private static final String AT_START = "(?:(?:<subject>: )?error while loading shared libraries: )?";
    /** {@code ImportError:} and {@code error:} stand where a file's name would. */
    private static final String NO_LABEL = "(?!(?i:\\w++(?<=error)):)";

    private static final String BY_PROGRAM = "(?:" + NO_LABEL + "<subject>: )?";
    private static final String ABSENT = "cannot open shared object(?: file)?(?:: No such file or directory)?";
    /** Why a file could not be read, if not for its absence. At start-up glibc has only numbers for most of these. */
    private static final String ERRNO = "(?:Permission denied|Operation not permitted|Input/output error|I/O error"
            + "|Stale file handle|Transport endpoint is not connected|Cannot send after transport endpoint shutdown"
            + "|Is a directory|Too many open files|Too many levels of symbolic links|Cannot allocate memory"
            + "|Error (?:21|24|40|107|108|116)\\b)";

    private static final String REASONS = "file too short|invalid ELF header|wrong ELF class: \\w++"
            + "|ELF file OS ABI invalid|ELF file ABI version invalid|ELF file data encoding not \\w++-endian"
            + "|(?:cannot open shared object file|cannot stat shared object): " + ERRNO
            + "|(?:cannot read file data|failed to map segment from shared object)(?:: " + ERRNO + ")?"
            + "|only ET_DYN and ET_EXEC can be loaded|object file has no dynamic section"
            + "|cannot dynamically load (?:position-independent )?executable"
            + "|cannot enable executable stack as shared object requires|cannot allocate memory in static TLS block"
            + "|CPU ISA level is lower than required|Exec format error";
    private static final String REFUSED = "(?<reason>" + REASONS + ")";
    /** Whoever called {@code dlopen} often prints the path that it gave, ahead of the loader's words. */
    private static final String OPENED = "(?=/)<subject>(?<=\\.so[\\d.]{0,12})’: (?!/)";

    /** Where two forms match the same text, the earlier one has it: a host's message quotes the loader's. */
    private static final List<Form> FORMS = List.of(
            ofHost(
                    "unable to open",
                    "unable to open (?=\\S{0,4096}?mca_)<subject>: "
                            + "(?<reason>(?:(?!unable\\s)[\\s\\S]){1,600}?(?=\\(ignored\\))|.{1,600})(?:\\(ignored\\))?"),
            ofHost(
                    "dynamic component (ignored)",
                    "’<subject>’ does not appear to be a valid \\w++ MCA dynamic component \\(ignored\\): (?<reason>.{1,600})"),
            ofHost("-fi.so)", "dlopen\\(<subject>(?<=-fi\\.so)\\): (?<reason>.{1,600})"),
            ofHost("dlopen(", "dlopen\\('<subject>', mode=\\w++\\) failed: (?<reason>.{1,600})"),
            ofHost("load driver", "couldn’t load driver ’<subject>’: (?<reason>.{1,600})"),
            new Form(
                    Origin.PLUGIN_HOST,
                    "a requested component",
                    "A requested component was not found[\\s\\S]{0,700}?Framework: <framework> Component: <name>",
                    m -> new Unopened("it was asked for by name, and is not on the plugin path or does not load")),
            new Form(
                    Origin.PRELOAD,
                    "cannot be preloaded",
                    "object '<name>' from \\S++ cannot be preloaded(?:: ignored| \\((?:" + ABSENT + "|" + REFUSED
                            + ")\\))",
                    m -> m.group("reason") == null ? new Missing(m.group("name"), null) : rejected(m)),
            new Form(
                    Origin.LOADER,
                    "error loading shared library",
                    "Error loading shared library <name>: (?:No such file or directory|(?<reason>" + REASONS + "|"
                            + ERRNO + "))" + "(?: \\(needed by <by>\\))?",
                    m -> m.group("reason") == null ? new Missing(m.group("name"), m.group("by")) : rejected(m)),
            new Form(
                    Origin.LOADER,
                    "error relocating",
                    "Error relocating <in>: <symbol>: symbol not found",
                    ErrorMessages::unbound),
            new Form(
                    Origin.LOADER,
                    "too short|invalid elf|wrong elf|elf file|shared object|read file data|et_dyn|no dynamic section|cannot dynamically load|static tls|isa level|exec format",
                    AT_START + "<name>: " + REFUSED,
                    ErrorMessages::rejected),
            new Form(
                    Origin.LOADER,
                    "cannot open shared object",
                    OPENED + "<name>: " + ABSENT,
                    m -> new Missing(m.group("name"), null)),
            new Form(
                    Origin.LOADER,
                    "cannot open shared object",
                    AT_START + "<name>’\\s?+:\\s*+" + ABSENT,
                    m -> new Missing(m.group("name"), null)),
            new Form(
                    Origin.LOADER,
                    "while loading shared",
                    "(?:<subject>: )?error while loading shared libraries: (?<name>lib[\\w.+-]{1,255}(?<!\\.))(?=[.\"`]*+\\n)",
                    m -> new Missing(m.group("name"), null)),
            new Form(
                    Origin.LOADER,
                    ": version",
                    BY_PROGRAM
                            + "<provider>: version ’<version>’ not found(?: \\(required by <by>\\)?+|(?<=\\.so[\\d.]{0,12}:.{1,100}))",
                    m -> new MissingVersion(m.group("version"), m.group("provider"), m.group("by"))),
            new Form(
                    Origin.LOADER,
                    "no version information",
                    BY_PROGRAM + "<provider>: no version information available \\(required by <by>\\)",
                    m -> new Unversioned(m.group("provider"), m.group("by"))),
            new Form(
                    Origin.LINKER,
                    "referenced by",
                    "error: undefined symbol: (?<symbol>[^\\n]{1,1024}+)\\nreferenced by <in>",
                    ErrorMessages::unbound),
            new Form(
                    Origin.LOADER,
                    "attributeerror:",
                    "AttributeError: <name>: undefined symbol: <symbol>",
                    m -> new NotExported(Phrase.word(m, "symbol"), m.group("name"))),
            new Form(
                    Origin.LOADER,
                    "undefined symbol",
                    "(?:<subject>: symbol lookup error: )?(?:" + NO_LABEL
                            + "<in>: )?undefined symbol:\\s*+’<symbol>(?:, version <version>)?+"
                            + "(?! \\((?!ignored|fatal))",
                    ErrorMessages::unbound),
            new Form(
                    Origin.LOADER,
                    "not defined in file",
                    "(?:(?:<subject>: )?relocation error: )?(?:<in>: )?symbol <symbol>,? version <version> not defined in file <file>(?: with link time reference)?",
                    m -> new Unbound(m.group("symbol"), m.group("in"), m.group("version"), Phrase.word(m, "file"))),
            new Form(
                    Origin.LINKER,
                    ", needed by",
                    "<name>, needed by <by>, not found",
                    m -> new Missing(m.group("name"), m.group("by"))),
            new Form(
                    Origin.LINKER,
                    "find -l|find library -l",
                    "(?:cannot find|unable to find library) -l(?<name>[\\w.+-]{1,255}+)",
                    m -> new Missing("lib" + Phrase.word(m, "name") + ".so", null)),
            new Form(
                    Origin.LINKER,
                    "undefined reference",
                    "(?:<in>: )?undefined reference to (?:symbol )?[`'‘\"]?+"
                            + "(?<symbol>[^`'’\"\\n]{1,1024}+(?=['’\"])|[\\w@.]{1,1024}+)’",
                    ErrorMessages::unbound));

    private ErrorMessages() {}

    /** A host's message, which quotes the loader's as its reason. */
    private static Form ofHost(String hint, String sentence) {
        return new Form(Origin.PLUGIN_HOST, hint, sentence, m -> {
            String reason = Phrase.oneLine(m.group("reason"));
            return quoted(reason).orElse(new Unopened(reason));
        });
    }

    /** The messages by where they start in the text, but for those in the parts that are taken. */
    static SortedMap<Integer, Passage> in(PastedText text, BitSet taken) {
        return in(text, (BitSet) taken.clone(), FORMS);
    }

    private static SortedMap<Integer, Passage> in(PastedText text, BitSet taken, List<Form> forms) {
        SortedMap<Integer, Passage> found = new TreeMap<>();
        for (Form form : forms) {
            text.find(List.of(form.hint().split("\\|", -1)), form::pattern, m -> {
                if (taken.get(m.start(), m.end()).isEmpty()) {
                    taken.set(m.start(), m.end());
                    found.put(
                            m.start(),
                            new Passage(
                                    form.origin(),
                                    subject(m),
                                    List.of(form.clue().apply(m)),
                                    List.of(Span.of(m)),
                                    Phrase.oneLine(m.group())));
                }
            });
        }
        return found;
    }

    private static @Nullable String subject(Matcher m) {
        String pattern = m.pattern().pattern();
        if (pattern.contains("(?<framework>")) {
            return "mca_" + m.group("framework") + "_" + m.group("name");
        }
        return pattern.contains("(?<subject>") ? m.group("subject") : null;
    }

    /** What the loader said, where a host or its log quotes that. */
    static Optional<Clue> quoted(String reason) {
        List<Form> loaders =
                FORMS.stream().filter(form -> form.origin() == Origin.LOADER).toList();
        return in(new PastedText(reason), new BitSet(), loaders).values().stream()
                .map(quoted -> quoted.clues().get(0))
                .findFirst();
    }

    private static Clue rejected(Matcher m) {
        return new Rejected(m.group("name"), Phrase.oneLine(m.group("reason")));
    }

    private static Clue unbound(Matcher m) {
        String version = m.pattern().pattern().contains("(?<version>") && m.group("version") != null
                ? Phrase.word(m, "version")
                : null;
        return new Unbound(Phrase.word(m, "symbol"), m.group("in"), version, null);
    }
}
