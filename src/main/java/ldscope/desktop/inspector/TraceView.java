package ldscope.desktop.inspector;

import java.util.List;
import java.util.Locale;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.controls.Page;
import ldscope.loader.Request;
import ldscope.loader.Step;

/** The loader's search for one name, numbered, with the steps that it skipped and the copies that lost. */
public final class TraceView {
    private TraceView() {}

    public static Page of(Request request) {
        return of(request, new Page());
    }

    static Page of(Request request, Page page) {
        page.getStyleClass().add("trace");
        List<Step> steps = request.trace();
        String source = "";
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            String outcome = step.result().label() + (step.reason().isEmpty() ? "" : ": " + step.reason());
            VBox lines = new VBox();
            if (!step.source().equals(source)) {
                source = step.source();
                lines.getChildren().add(Controls.text(source, "source"));
            }
            if (!step.path().isEmpty()) {
                lines.getChildren().add(page.line(step.path(), "mono"));
            }
            lines.getChildren().add(page.line(outcome, "outcome"));
            Label number = Controls.rigid(Controls.text(String.valueOf(i + 1), "number"));
            HBox row = Controls.styled(
                    new HBox(number, lines), "step", step.result().name().toLowerCase(Locale.ROOT));
            page.add(row, (i + 1) + ". " + step.describe());
        }
        return page;
    }
}
