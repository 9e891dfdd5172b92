package ldscope.paste;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import ldscope.catalogue.Knowledge;
import ldscope.catalogue.Known;
import ldscope.paste.clues.Passage;
import ldscope.paste.clues.PastedText;
import ldscope.paste.clues.Span;
import ldscope.paste.clues.Wording.Match;

/** The catalogue's messages that a text holds. Where two match the same words, the earlier section has them. */
final class KnownMessages {
    private final Map<KnownMessage, List<Match>> alone = new LinkedHashMap<>();
    private final BitSet taken = new BitSet();
    /** Their causes, by where the remarks end. */
    private final TreeMap<Integer, Function<Context, List<Cause>>> remarks = new TreeMap<>();

    KnownMessages(PastedText text, Knowledge catalogue) {
        for (Known.Message section : catalogue.all(Known.Message.class)) {
            KnownMessage message = new KnownMessage(section);
            for (Match match : message.in(text)) {
                Span span = match.span();
                if (!taken.get(span.start(), span.end()).isEmpty()) {
                    continue;
                }
                if (message.standsAlone()) {
                    taken.set(span.start(), span.end());
                    alone.computeIfAbsent(message, unused -> new ArrayList<>()).add(match);
                } else {
                    remarks.putIfAbsent(span.end(), context -> message.causes(match, context));
                }
            }
        }
    }

    /** Of those that are findings by themselves. */
    List<Match> matches() {
        return alone.values().stream().flatMap(List::stream).toList();
    }

    /** The text that they account for, which is not read again as a message of the loader. */
    BitSet taken() {
        return taken;
    }

    /** The causes of the remark that ends in this passage, if it is a message. */
    List<Cause> causesOf(Passage passage, Context context) {
        if (passage.isListing()) {
            return List.of();
        }
        Span span = passage.spans().get(0);
        return remarks.subMap(span.start(), false, span.end() + 1, true).values().stream()
                .findFirst()
                .map(remark -> remark.apply(context))
                .orElse(List.of());
    }

    /** One finding for each section, however many ranks printed it. */
    List<Draft> findings(boolean following, Context context) {
        List<Draft> findings = new ArrayList<>();
        alone.forEach((message, matches) -> {
            if (message.follows() == following) {
                Draft finding = message.draft(matches.get(0), context);
                matches.forEach(match -> finding.mark(match.span()));
                findings.add(finding);
            }
        });
        return findings;
    }
}
