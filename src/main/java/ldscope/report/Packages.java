package ldscope.report;

import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import ldscope.Internal;
import ldscope.analysis.Analysis;
import ldscope.analysis.stack.Stack;
import ldscope.analysis.stack.Stack.Member;
import ldscope.diagnosis.Finding;
import ldscope.diagnosis.Severity;
import ldscope.diagnosis.Words;
import ldscope.graph.Node;
import ldscope.packages.InstalledPackage;
import ldscope.packages.Manager;
import ldscope.packages.Project;
import ldscope.report.Terminal.Style;
import ldscope.report.TextTable.Cell;
import ldscope.sysroot.Mount;

/** {@code packages}: the install's card, what it is made of, and what it takes from outside. */
@Internal
public final class Packages {
    private Packages() {}

    /** When verbose, each package's files and needs are listed too. */
    public static void text(Analysis analysis, boolean verbose, Terminal out) {
        Stack stack = Stack.of(analysis);
        CheckText.reading(analysis, out);
        if (stack.isSnapshot() && !stack.host().isEmpty()) {
            out.line(Style.FAINT, "It was taken on " + stack.host() + ".");
        }
        if (stack.members().isEmpty()) {
            out.line("No programs or libraries were found.");
            return;
        }
        long size = stack.packages().stream().mapToLong(Stack.Entry::size).sum();
        out.line()
                .text(Style.STRONG, stack.subject())
                .line(Style.FAINT, ": " + Words.count(stack.members().size(), "package") + ", " + Stack.size(size));
        card(stack, out);
        List<Member> inside =
                stack.members().stream().filter(member -> !member.isOutside()).toList();
        members("Main packages", inside.stream().filter(Member::isNotable).toList(), verbose, out);
        members(
                "Supporting packages",
                inside.stream().filter(member -> !member.isNotable()).toList(),
                verbose,
                out);
        members("Taken from outside", stack.outside(), verbose, out);
        if (analysis.reaches(Severity.WARNING)) {
            CheckText.referral(analysis, out);
        }
        analysis.owners()
                .damaged()
                .forEach((path, why) -> out.line(Style.FAINT, path + " was passed over: " + why + "."));
    }

    /** Names the owners of a finding's files, but none that is only a guess from a file's name, and no prefix a second time. */
    static Optional<String> sentence(List<InstalledPackage> owners, Finding finding) {
        String said = finding.message() + finding.details();
        // Beside a guess that is left out, another copy's release would read as the culprit's.
        List<String> guesses = owners.stream()
                .filter(owner ->
                        owner.manager() == Manager.INFERRED && owner.version().isEmpty())
                .map(InstalledPackage::name)
                .toList();
        List<String> labels = owners.stream()
                .filter(owner -> !guesses.contains(owner.name()))
                .map(owner -> owner.manager().isOfSystem()
                        ? owner.label() + " (" + owner.manager().id() + ")"
                        : said.contains(prefix(owner)) ? owner.label() : owner.label() + " (" + prefix(owner) + ")")
                .distinct()
                .toList();
        return labels.isEmpty()
                ? Optional.empty()
                : Optional.of((labels.size() == 1 ? "Package: " : "Packages: ") + Words.list(labels) + ".");
    }

    private static String prefix(InstalledPackage owner) {
        return owner.prefix().replace(Mount.HOST + "/", "/");
    }

    private static void card(Stack stack, Terminal out) {
        TextTable table = new TextTable();
        for (Stack.Row row : stack.card()) {
            String label = row.label();

            for (Stack.Part part : row.parts()) {
                Style style =
                        switch (part.presence()) {
                            case INSIDE, OUTSIDE -> Style.STRONG;
                            case ABSENT_OPTIONAL -> Style.NOTE;
                            case ABSENT_NEEDED -> Style.ERROR;
                        };
                table.add(
                        new Cell(Style.PLAIN, label),
                        new Cell(style, part.label()),
                        new Cell(Style.FAINT, part.remark()));
                label = "";
            }
        }
        table.print("", out);
    }

    private static void members(String heading, List<Member> members, boolean verbose, Terminal out) {
        if (members.isEmpty()) {
            return;
        }
        out.line().text(Style.STRONG, heading).line(Style.FAINT, " (" + members.size() + ")");
        TextTable table = new TextTable();
        List<String> mereNames = new ArrayList<>();
        for (Member member : members) {
            if (verbose) {
                member.packages().forEach(entry -> inFull(entry, out));
            } else if (isMereName(member)) {
                mereNames.add(member.project().title());
            } else {
                row(member, table);
            }
        }
        table.print("  ", out);
        TextTable.wrapped(mereNames).forEach(line -> out.line(Style.FAINT, "  " + line));
    }

    private static void row(Member member, TextTable table) {
        Project project = member.project();
        List<String> names = member.packages().stream()
                .map(entry -> entry.installed().name())
                .toList();
        boolean alike = names.size() == 1
                && names.get(0).equalsIgnoreCase(project.title().replace(" ", ""));
        boolean requested = project.requested() && !member.isInferred() && !member.isOutside();
        String version =
                project.version() + member.packages().get(0).installed().afterVersion();
        long size = member.packages().stream().mapToLong(Stack.Entry::size).sum();
        String asManaged = alike || member.isInferred() ? "" : ": " + Words.list(names);
        table.add(
                new Cell(Style.PLAIN, project.title()),
                new Cell(Style.COMMAND, version.strip()),
                new Cell(Style.PLAIN, Stack.size(size)),
                new Cell(Style.PLAIN, member.holdings()),
                new Cell(Style.FAINT, member.origin() + (requested ? ", requested" : "") + asManaged));
    }

    /** Nothing is known of it but a file's name, which is not worth a row. */
    private static boolean isMereName(Member member) {
        return member.isInferred()
                && !member.isNotable()
                && !member.isOutside()
                && member.project().version().isEmpty();
    }

    private static void inFull(Stack.Entry entry, Terminal out) {
        InstalledPackage installed = entry.installed();
        out.text("  ")
                .text(Style.STRONG, installed.label())
                .line(Style.FAINT, " (" + installed.manager().id() + ", in " + installed.prefix() + ")");
        if (!entry.needs().isEmpty()) {
            out.line("    needs " + String.join(", ", needs(entry)));
        }
        entry.files().forEach(file -> out.line(Style.FAINT, "    " + file.id()));
    }

    private static List<String> needs(Stack.Entry entry) {
        return entry.needs().stream().map(InstalledPackage::name).distinct().toList();
    }

    public static void json(Analysis analysis, Writer out) {
        Stack stack = Stack.of(analysis);
        Set<Project> outside = stack.outside().stream().map(Member::project).collect(Collectors.toSet());
        Json.document(out, json -> {
            Json.stringOrNull(json, "host", stack.host());
            json.writeBooleanField("snapshot", stack.isSnapshot());
            json.writeObjectFieldStart("stack");
            for (Stack.Row row : stack.card()) {
                Json.objects(json, row.role().id(), row.parts(), (part, unused) -> {
                    json.writeStringField("label", part.label());
                    json.writeStringField(
                            "presence",
                            part.presence().name().toLowerCase(Locale.ROOT).replace('_', '-'));
                    json.writeStringField("remark", part.remark());
                });
            }
            json.writeEndObject();
            Json.objects(json, "packages", stack.packages(), (entry, unused) -> {
                InstalledPackage installed = entry.installed();
                json.writeStringField("name", installed.name());
                json.writeStringField("version", installed.version().orElse(null));
                Json.stringOrNull(json, "build", installed.build());
                Json.stringOrNull(json, "variants", installed.variants());
                json.writeStringField("manager", installed.manager().id());
                json.writeStringField("prefix", installed.prefix());
                json.writeBooleanField("requested", installed.requested());
                json.writeStringField("project", installed.project().title());
                json.writeStringField("role", installed.project().role().id());
                json.writeNumberField("size", entry.size());
                json.writeBooleanField("outside", outside.contains(installed.project()));
                Json.strings(json, "files", entry.files().stream().map(Node::id).toList());
                Json.strings(json, "needs", needs(entry));
            });
        });
    }
}
