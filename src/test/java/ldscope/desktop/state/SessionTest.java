package ldscope.desktop.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import ldscope.catalogue.Knowledge;
import ldscope.diagnosis.Change;
import ldscope.diagnosis.Severity;
import ldscope.diagram.Card;
import ldscope.diagram.Pictures;
import ldscope.diagram.Scope;
import ldscope.diagram.View;
import ldscope.sysroot.Progress;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The window's state with no toolkit: the test's own thread stands in for JavaFX's. */
class SessionTest {
    private static final String UCS = "/opt/hpcx/ucx/lib/libucs.so.0.0.0";
    private static final String UCC = "/opt/hpcx/ucc/lib/libucc.so.1.0.0";
    private static final Change CURE = new Change.SetVariable("LD_LIBRARY_PATH", "/opt/hpcx/ucx/lib");

    private final BlockingQueue<Runnable> ui = new LinkedBlockingQueue<>();
    private final List<Throwable> failures = new ArrayList<>();
    private Session session;
    private Navigator navigator;
    private WhatIf whatIf;

    @BeforeEach
    void open() throws InterruptedException {
        session = Session.of(mixedUcx(), View.OPENING, ui::add, failures::add);
        navigator = session.navigator();
        whatIf = session.whatIf();
        settle();
    }

    private static Pictures mixedUcx() {
        return Pictures.of(Examination.of(Target.of("sample-sysroots/mixed-ucx")::open, Knowledge.BUILT_IN)
                .run()
                .apply(Progress.NONE));
    }

    private void settle() throws InterruptedException {
        while (session.busy()) {
            ui.poll(1, TimeUnit.MINUTES).run();
        }
        assertThat(failures).isEmpty();
    }

    private boolean broken() {
        return navigator.analysis().reaches(Severity.ERROR);
    }

    @Test
    void itOpensOnTheWorstFinding() {
        assertThat(navigator.selection())
                .isEqualTo(
                        new Selection.OfFinding(navigator.analysis().findings().get(0)));
    }

    @Test
    void backAndForwardRestoreTheViewAndTheSelection() throws InterruptedException {
        Selection opening = navigator.selection();
        navigator.focus(UCS);
        navigator.back();
        settle();
        assertThat(navigator.shown().getValue().view()).isEqualTo(View.OPENING);
        assertThat(navigator.selection()).isEqualTo(opening);

        navigator.forward();
        settle();
        assertThat(navigator.shown().getValue().view().scope()).isEqualTo(new Scope.Around(UCS, 1));
        assertThat(navigator.selectedNode()).contains(UCS);
    }

    @Test
    void onlyTheNewestOfSeveralLayoutsIsShown() throws InterruptedException {
        List<Scope> shown = new ArrayList<>();
        navigator
                .shown()
                .addListener((property, before, after) -> shown.add(after.view().scope()));
        navigator.show(Scope.EVERYTHING);
        navigator.focus(UCS);
        navigator.show(Scope.INSTALLS);
        settle();

        assertThat(shown).containsExactly(Scope.INSTALLS);
    }

    @Test
    void aCancelledLayoutLeavesThePictureThatWasShown() {
        navigator.show(Scope.EVERYTHING);
        navigator.cancel();

        assertThat(session.busy()).isFalse();
        assertThat(navigator.view()).isEqualTo(View.OPENING);
    }

    @Test
    void focusingOnWhatAFilterHidesLiftsTheFilter() throws InterruptedException {
        navigator.showAsSeenBy("/opt/hpcx/ucx/bin/ucx_info");
        settle();
        assertThat(navigator.shown().getValue().diagram().sketch().cards())
                .extracting(Card::id)
                .contains(UCS)
                .doesNotContain(UCC);

        navigator.focus(UCC);
        assertThat(navigator.view().filter()).isEqualTo(View.Filter.NONE);
    }

    @Test
    void aWhatIfCanBeUndoneAndRedone() throws InterruptedException {
        whatIf.add(List.of(CURE));
        settle();
        assertThat(broken()).isFalse();
        assertThat(whatIf.outcome().orElseThrow().differences().get(0).message())
                .contains("libucm");
        assertThat(whatIf.asShell()).isEqualTo("export LD_LIBRARY_PATH=/opt/hpcx/ucx/lib\n");

        whatIf.undo();
        settle();
        assertThat(broken()).isTrue();
        whatIf.redo();
        settle();
        assertThat(broken()).isFalse();
    }

    @Test
    void settingAVariableBackEndsTheWhatIf() throws InterruptedException {
        whatIf.add(List.of(CURE));
        whatIf.add(List.of(new Change.SetVariable("LD_LIBRARY_PATH", "")));
        settle();

        assertThat(whatIf.active().getValue()).isFalse();
        assertThat(navigator.analysis()).isSameAs(whatIf.baseline());
    }

    @Test
    void aCancelledWhatIfIsForgotten() {
        whatIf.add(List.of(CURE));
        session.resolving().cancel();

        assertThat(whatIf.environment()).isEmpty();
    }

    @Test
    void aWhatIfOutlivesAReload() throws InterruptedException {
        whatIf.add(List.of(CURE));
        settle();
        Pictures reloaded = mixedUcx();
        whatIf.rebase(reloaded);
        settle();

        assertThat(navigator.analysis().source()).isSameAs(reloaded.analysis().source());
        assertThat(broken()).isFalse();
    }

    @Test
    void searchFindsFilesPluginsAndSymbolsByAnyPartOfTheirNames() {
        SearchIndex search = new SearchIndex(navigator.pictures().getValue(), new Overview(navigator.analysis()));

        assertThat(search.files("LIBUCS")).extracting(SearchIndex.Hit::detail).containsOnlyOnce(UCS);
        assertThat(search.files("tl/ucp")).extracting(SearchIndex.Hit::name).containsExactly("libucc_tl_ucp.so");
        assertThat(search.symbols("global_opts"))
                .extracting(SearchIndex.Hit::name)
                .contains("ucm_set_global_opts");
    }
}
