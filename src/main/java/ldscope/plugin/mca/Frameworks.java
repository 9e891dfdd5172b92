package ldscope.plugin.mca;

import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import ldscope.Internal;
import ldscope.catalogue.FrameworkOrder;
import ldscope.loader.ProcessImage;
import ldscope.plugin.Component;
import ldscope.plugin.Offer;

/** When Open MPI opens each of its frameworks. */
@Internal
public final class Frameworks {
    private static final FrameworkOrder KNOWN = FrameworkOrder.OF_OPEN_MPI;
    private static final List<String> AT_START = KNOWN.stages().stream()
            .flatMap(stage -> stage.frameworks().stream())
            .toList();
    private static final List<String> ORDER =
            Stream.concat(AT_START.stream(), KNOWN.later().stream()).toList();

    private Frameworks() {}

    static boolean opensAtStart(Component component) {
        return component.system().equals(KNOWN.system()) && AT_START.contains(component.framework());
    }

    /** The processes that are sure to open a component's framework. {@code ompi_info} only lists it. */
    public static Predicate<ProcessImage> opening(Component component) {
        return process -> component.system().equals(KNOWN.system())
                && KNOWN.stages().stream()
                        .anyMatch(
                                stage -> stage.frameworks().contains(component.framework()) && reaches(process, stage));
    }

    /** The processes that cannot start with only the components that are left. */
    static Predicate<ProcessImage> stoppedWithOnly(List<Offer> left, List<Offer> lost) {
        boolean bereft = KNOWN.vital().stream().anyMatch(framework -> has(lost, framework) && !has(left, framework));
        return process -> bereft && KNOWN.stages().stream().anyMatch(stage -> reaches(process, stage));
    }

    private static boolean has(List<Offer> offers, String framework) {
        return offers.stream().anyMatch(offer -> offer.component().framework().equals(framework));
    }

    private static boolean reaches(ProcessImage process, FrameworkOrder.Stage stage) {
        return process.objects().stream()
                .flatMap(object -> object.elf().symbols().imports().stream())
                .anyMatch(reference -> stage.calls().contains(reference.name()));
    }

    static List<Offer> inOrder(List<Offer> offers) {
        return offers.stream().sorted(Comparator.comparingInt(Frameworks::rank)).toList();
    }

    private static int rank(Offer offer) {
        int rank = ORDER.indexOf(offer.component().framework());
        return rank < 0 ? ORDER.size() : rank;
    }
}
