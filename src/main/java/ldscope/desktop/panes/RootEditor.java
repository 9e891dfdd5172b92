package ldscope.desktop.panes;

import java.io.File;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.scene.control.CheckBox;
import javafx.scene.layout.VBox;
import ldscope.desktop.controls.FieldText;
import ldscope.desktop.controls.ListEditor;
import ldscope.desktop.state.KnownPaths;
import ldscope.desktop.state.Session;
import ldscope.desktop.state.WhatIf;
import ldscope.diagnosis.Change;
import ldscope.shell.RuntimeOption;
import ldscope.shell.RuntimeOption.Bind;
import ldscope.shell.RuntimeOption.Gpu;
import ldscope.source.Source;
import ldscope.source.container.Container;

/** The part of a what-if that is about the root: what a host binds into it, and another root in its place. */
final class RootEditor extends VBox {
    private final Session session;
    private final WhatIf whatIf;
    private final Map<Gpu.Vendor, CheckBox> gpus = new EnumMap<>(Gpu.Vendor.class);
    private final ListEditor binds =
            new ListEditor("Bound from the host", "SOURCE or SOURCE:TARGET", false, this::setBinds);
    private final ListEditor host;
    private final ListEditor root;

    RootEditor(Session session) {
        super(8);
        this.session = session;
        whatIf = session.whatIf();
        host = new ListEditor(
                "Host",
                "A snapshot or root of a node",
                false,
                KnownPaths.THIS_MACHINE,
                names -> whatIf.setHost(newest(names, "/")));
        root = new ListEditor(
                "Another root",
                "A root, image or snapshot",
                false,
                KnownPaths.THIS_MACHINE,
                names -> whatIf.setRoot(newest(names, "")));
        for (Gpu.Vendor vendor : Gpu.Vendor.values()) {
            CheckBox box = new CheckBox("The host’s " + (vendor == Gpu.Vendor.NV ? "NVIDIA" : "AMD") + " libraries (--"
                    + vendor.id() + ")");
            box.setOnAction(event -> tell(Stream.of(new Gpu(vendor, box.isSelected()))));
            gpus.put(vendor, box);
        }
        getChildren().add(host.single());
        getChildren().addAll(gpus.values());
        getChildren().addAll(binds, root.single());
        session.resolving().running().subscribe(running -> {
            if (!running) {
                show();
            }
        });
    }

    private static String newest(List<String> names, String otherwise) {
        return names.isEmpty() || names.get(0).isEmpty() ? otherwise : FieldText.hostPath(names.get(0));
    }

    private List<Bind> bound() {
        return session.side().analysis().container().map(Container::binds).orElse(List.of());
    }

    private void show() {
        Optional<Container> container = session.side().analysis().container();
        gpus.forEach((vendor, box) ->
                box.setSelected(container.filter(its -> its.has(vendor)).isPresent()));
        binds.show(bound().stream().map(Bind::spec).toList());
        host.show(container.map(Container::hostName).filter(name -> new File(name).exists()).stream()
                .toList());
        root.show(whatIf.root().map(Source::name).stream().toList());
    }

    private void setBinds(List<String> lines) {
        List<Bind> before = bound();
        List<Bind> wanted =
                lines.stream().flatMap(line -> Bind.parse(line).stream()).toList();
        tell(Stream.concat(
                before.stream()
                        .filter(bind -> !wanted.contains(bind))
                        .map(bind -> new RuntimeOption.Unbind(bind.target())),
                wanted.stream().filter(bind -> !before.contains(bind))));
    }

    private void tell(Stream<RuntimeOption> options) {
        whatIf.add(options.map(Change.ToRuntime::new).toList());
    }
}
