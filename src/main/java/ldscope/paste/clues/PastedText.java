package ldscope.paste.clues;

import java.util.BitSet;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A paste as the programs printed it, with the way back to the lines that the user sees. */
public final class PastedText {
    /** How far a message may reach from its own words: a few paths back, and a C++ symbol on. */
    private static final int BEFORE = 2000;

    private static final int AFTER = 6000;

    private final List<String> pasted;
    private final String plain;
    /** The plain text in lower case and on one line, letter for letter. */
    private final String flat;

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
            for (String line : Decoration.strip(joined.toString())
                    .lines()
                    .filter(line -> !line.isEmpty())
                    .toList()) {
                if (Sentences.isSentence(line)) {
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
        char[] letters = plain.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            letters[i] = letters[i] == '\n' ? ' ' : Character.toLowerCase(letters[i]);
        }
        flat = new String(letters);
    }

    public String plain() {
        return plain;
    }

    String asPasted() {
        return String.join("\n", pasted) + "\n";
    }

    /** A quick test, in any case, that spares most texts most scans. */
    public boolean holds(String lowerCasePhrase) {
        return flat.contains(lowerCasePhrase);
    }

    /** Each match of a pattern that needs one of these phrases. Only the text around them is searched. */
    public void find(List<String> phrases, Supplier<Pattern> pattern, Consumer<Matcher> action) {
        BitSet near = new BitSet();
        for (String phrase : phrases) {
            for (int at = flat.indexOf(phrase); at >= 0 && at < flat.length(); at = flat.indexOf(phrase, at + 1)) {
                near.set(Math.max(0, at - BEFORE), Math.min(flat.length(), at + AFTER));
            }
        }
        for (int start = near.nextSetBit(0); start >= 0; start = near.nextSetBit(near.nextClearBit(start))) {
            Matcher m = pattern.get()
                    .matcher(plain)
                    .region(start, near.nextClearBit(start))
                    .useTransparentBounds(true)
                    .useAnchoringBounds(false);
            while (m.find()) {
                action.accept(m);
            }
        }
    }

    /** The lines that were typed at a shell, or that a program printed. */
    public String withoutProse() {
        return withoutProse.toString();
    }

    /** Whether this place is in a line that a person wrote about the problem. */
    public boolean isProse(int offset) {
        return prose.get(offset);
    }

    /** Whether a person's sentence only mentions it. Words that fill their line were printed, even if they read as a sentence. */
    public boolean isInSentence(Span span) {
        return prose.get(span.start()) && (prose.get(span.end()) || (span.start() > 0 && prose.get(span.start() - 1)));
    }

    /** The numbers of the pasted lines that this came from. */
    public Stream<Integer> lines(Span span) {
        if (span.start() == span.end()) {
            return Stream.empty();
        }
        int after =
                numbers.higherEntry(Math.min(span.end(), plain.length()) - 1).getValue();
        return IntStream.range(numbers.floorEntry(span.start()).getValue(), after)
                .filter(number -> !Decoration.strip(pasted.get(number - 1)).isEmpty())
                .boxed();
    }

    /** The line at this place, with its decoration. */
    String pastedAt(int offset) {
        return pasted.get(numbers.floorEntry(offset).getValue() - 1);
    }
}
