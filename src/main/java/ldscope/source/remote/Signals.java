package ldscope.source.remote;

import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import ldscope.source.run.ProcFolder;

/** While a command runs on another machine, the signals that would end ldscope go to the command instead, so that there is still an answer. */
final class Signals implements AutoCloseable {
    private static final List<String> PASSED_ON = List.of("INT", "TERM", "HUP", "USR1", "USR2");

    /** A signal to the whole group has reached the command already, and a second Ctrl+C would cut its cleanup short. */
    private static final long GRACE_MILLIS = 300;

    private final Map<String, Object> before = new HashMap<>();

    Signals(Process command) {
        PASSED_ON.forEach(name -> handle(name, () -> passOn(name, command)).ifPresent(old -> before.put(name, old)));
    }

    private static void passOn(String name, Process process) {
        try {
            boolean fromKeyboard =
                    name.equals("INT") && new ProcFolder(ProcessHandle.current().pid()).isInForeground();
            if (!fromKeyboard && !process.waitFor(GRACE_MILLIS, TimeUnit.MILLISECONDS)) {
                new ProcessBuilder("/bin/sh", "-c", "kill -s " + name + " " + process.pid())
                        .start()
                        .waitFor();
            }
        } catch (IOException | InterruptedException e) {
            process.destroy();
        }
    }

    @Override
    public void close() {
        before.forEach(Signals::install);
    }

    // The JDK offers signals only through classes that the compiler warns of, with no way to hush it.

    private static Optional<Object> handle(String name, Runnable action) {
        try {
            MethodHandle run = MethodHandles.publicLookup()
                    .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                    .bindTo(action);
            return install(
                    name,
                    MethodHandleProxies.asInterfaceInstance(
                            Class.forName("sun.misc.SignalHandler"),
                            MethodHandles.dropArguments(run, 0, Object.class)));
        } catch (ReflectiveOperationException e) {
            return Optional.empty();
        }
    }

    /** Returns the handler that was there; none if the JVM keeps this signal to itself. */
    private static Optional<Object> install(String name, Object handler) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            return Optional.of(signal.getMethod("handle", signal, Class.forName("sun.misc.SignalHandler"))
                    .invoke(null, signal.getConstructor(String.class).newInstance(name), handler));
        } catch (ReflectiveOperationException e) {
            return Optional.empty();
        }
    }
}
