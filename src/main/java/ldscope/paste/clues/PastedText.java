package ldscope.paste.clues;

import static java.util.stream.Collectors.joining;

import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A paste as the programs printed it, with the way back to the lines that the user sees. */
public final class PastedText {
    private final List<String> pasted;
    private final String plain;
    /** In lower case, with one space wherever there is any. */
    private final String squeezed;

    private final BitSet prose = new BitSet();
    private final StringBuilder withoutProse = new StringBuilder();
    /** The number of the pasted line, by where it starts in the plain text. */
    private final TreeMap<Integer, Integer> numbers = new TreeMap<>();

    public PastedText(String text) {
        pasted = text.lines().toList();
        BitSet broken = Wrapping.broken(pasted);
        StringBuilder all = new StringBuilder();
        for (int first = 0; first < pasted.size(); ) {
            int last = broken.nextClearBit(first);
            StringBuilder joined = new StringBuilder(pasted.get(first));
            pasted.subList(first + 1, last + 1).forEach(rest -> joined.append(Wrapping.unquoted(rest)));
            numbers.put(all.length(), first + 1);
            for (String line : Decoration.strip(joined.toString()).split("\n", -1)) {
                if (Prose.isSentence(line)) {
                    prose.set(all.length(), all.length() + line.length());
                } else {
                    withoutProse.append(line).append('\n');
                }
                all.append(line).append('\n');
            }
            first = last + 1;
        }
        numbers.put(all.length(), pasted.size() + 1);
        plain = all.toString();
        squeezed = plain.lines()
                .filter(line -> !line.isEmpty())
                .collect(joining(" ", " ", " "))
                .toLowerCase(Locale.ROOT);
    }

    public String plain() {
        return plain;
    }

    String asPasted() {
        return String.join("\n", pasted) + "\n";
    }

    /** A quick test, in any case, that spares most texts most scans. */
    public boolean holds(String lowerCasePhrase) {
        return squeezed.contains(lowerCasePhrase);
    }

    /** The lines that were typed at a shell, or that a program printed. */
    public String withoutProse() {
        return withoutProse.toString();
    }

    /** Whether this place is in a line that a person wrote about the problem. */
    public boolean isProse(int offset) {
        return prose.get(offset);
    }

    /** The numbers of the pasted lines that this came from. */
    public Stream<Integer> lines(Span span) {
        if (span.start() == span.end()) {
            return Stream.empty();
        }
        int after =
                numbers.higherEntry(Math.min(span.end(), plain.length()) - 1).getValue();
        return IntStream.range(numbers.floorEntry(span.start()).getValue(), after)
                .boxed();
    }

    /** The line at this place, with its decoration. */
    String pastedAt(int offset) {
        return pasted.get(numbers.floorEntry(offset).getValue() - 1);
    }
}
