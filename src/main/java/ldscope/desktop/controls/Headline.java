package ldscope.desktop.controls;

import java.util.Comparator;
import java.util.Locale;
import java.util.stream.Stream;
import javafx.scene.control.Label;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.HBox;
import ldscope.diagnosis.Severity;

/** The verdict at the top of the window, be it on an install, a comparison, a site or many nodes. */
public final class Headline extends Label {
    /** How it is signed and coloured. */
    public enum Tone {
        ERROR("✕ "),
        WARNING("▲ "),
        /** Not all could be judged. */
        NOTE("○ "),
        /** Things differ, with no harm. */
        CHANGED(""),
        FINE("✓ ");

        private final String sign;

        Tone(String sign) {
            this.sign = sign;
        }

        /** That of the worst error or warning among these, if there is one. */
        public Tone unless(Stream<Severity> found) {
            return found.filter(severity -> severity != Severity.NOTE)
                    .min(Comparator.naturalOrder())
                    .map(worst -> worst == Severity.ERROR ? ERROR : WARNING)
                    .orElse(this);
        }
    }

    public Headline show(Tone tone, String words) {
        setText(tone.sign + words);
        setTooltip(new Tooltip(words));
        getStyleClass().setAll("label", "headline", tone.name().toLowerCase(Locale.ROOT));
        return Page.copyable(this, words);
    }

    /** The bar that it leads, with a remark and the ways to pass it on. */
    public HBox bar(String remark, Command... actions) {
        HBox bar = Controls.styled(
                new HBox(this, Controls.label(remark, "remark"), Controls.spring()), "bar", "title-bar");
        Stream.of(actions).map(Command::flatButton).forEach(bar.getChildren()::add);
        return bar;
    }
}
