package ldscope.desktop.commands;

import java.nio.file.Path;
import ldscope.desktop.controls.Command;
import ldscope.desktop.controls.Controls;
import ldscope.desktop.state.History;
import ldscope.desktop.state.Session;
import ldscope.desktop.state.WhatIf;
import ldscope.source.EnvFile;
import ldscope.sysroot.Refusal;

/** What can be done with a what-if, from the menu and from its pane. */
public final class WhatIfCommands {
    public final Command undo;
    public final Command redo;
    public final Command reset;
    public final Command loadEnvFile;
    public final Command copyAsShell;

    public WhatIfCommands(Session session, Surroundings window) {
        WhatIf whatIf = session.whatIf();
        undo = Command.of("Undo", whatIf::undo)
                .on("Shortcut+Z")
                .when(whatIf.history().map(History::canGoBack));
        redo = Command.of("Redo", whatIf::redo)
                .on("Shortcut+Shift+Z")
                .when(whatIf.history().map(History::canGoForward));
        reset = Command.of("Reset", whatIf::reset).when(whatIf.active());
        loadEnvFile = Command.of(
                "Load an env file…",
                () -> window.files().file("Load an env file").ifPresent(file -> load(file, whatIf, window)));
        copyAsShell = Command.of("Copy as shell", () -> {
                    Controls.copy(whatIf.asShell());
                    window.notices().confirm("The commands are on the clipboard.");
                })
                .when(whatIf.active());
    }

    private static void load(Path file, WhatIf whatIf, Surroundings window) {
        try {
            whatIf.setVariables(EnvFile.read(file, whatIf.environment()));
        } catch (Refusal refusal) {
            window.notices().complain(refusal);
        }
    }
}
