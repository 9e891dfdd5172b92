package ldscope.shell;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import ldscope.elf.Tokens;
import ldscope.sysroot.Machine;
import ldscope.sysroot.Refusal;
import ldscope.sysroot.Sysroot;

/** One thing that a container's runtime is told. A command line, a job, a what-if and a fix each give a list of them. */
public sealed interface RuntimeOption {
    /** As it is typed. */
    String typed();

    /** With every path and value rewritten, as for a redaction. */
    default RuntimeOption map(UnaryOperator<String> text) {
        if (this instanceof Bind bind) {
            return new Bind(text.apply(bind.source), text.apply(bind.target), bind.automatic);
        } else if (this instanceof Env env) {
            return new Env(env.name, text.apply(env.value), env.expands);
        }
        return this instanceof Unbind unbind ? new Unbind(text.apply(unbind.what)) : this;
    }

    /** The machine on which it starts, with the variables and the working directory of whoever starts it. */
    record Host(String name, Sysroot root, Machine machine) implements RuntimeOption {
        @Override
        public String typed() {
            return "--host " + Quoting.quote(name);
        }
    }

    /**
     * A file or folder of the host, put into the root.
     *
     * @param automatic empty if it was asked for; else what {@code --no-mount} calls it, such as "home"
     */
    record Bind(String source, String target, String automatic) implements RuntimeOption {
        public Bind(String source, String target) {
            this(source, target, "");
        }

        /** From {@code SOURCE[:TARGET[:ro]]}, or several with commas. A relative source with no target keeps its path on the host. */
        public static List<Bind> parse(String list) {
            List<Bind> binds = new ArrayList<>();
            for (String item : Tokens.words(list, ",")) {
                String[] parts = item.strip().split(":", 3);
                String target = parts.length == 1 || parts[1].isEmpty() ? parts[0] : parts[1];
                if (parts.length == 3 && !parts[2].matches("ro|rw|")) {
                    throw new Refusal("--bind " + item + ": of a bind's options, only ro and rw are followed");
                } else if (parts[0].isEmpty()
                        || !(target.startsWith("/") || Unknown.isIn(target) || target.equals(parts[0]))) {
                    throw new Refusal("--bind " + item + ": give SOURCE or SOURCE:TARGET, with an absolute TARGET");
                }
                binds.add(new Bind(parts[0], target));
            }
            return binds;
        }

        public String spec() {
            return source.equals(target) ? source : source + ":" + target;
        }

        @Override
        public String typed() {
            return "--bind " + Quoting.quote(spec());
        }
    }

    /** Takes back the earlier binds with this target, or the automatic ones of this name. */
    record Unbind(String what) implements RuntimeOption {
        public static final Unbind HOME = new Unbind("home");

        @Override
        public String typed() {
            return equals(HOME) ? "--no-home" : "without the bind at " + Quoting.quote(what);
        }
    }

    record Gpu(Vendor vendor, boolean on) implements RuntimeOption {
        public enum Vendor {
            NV,
            ROCM;

            public String id() {
                return name().toLowerCase(Locale.ROOT);
            }
        }

        @Override
        public String typed() {
            return (on ? "--" : "without --") + vendor.id();
        }
    }

    /** The GPU libraries whose names start so are not bound. */
    record LeaveOut(String library) implements RuntimeOption {
        @Override
        public String typed() {
            return "without the host's " + Quoting.quote(library);
        }
    }

    /**
     * A variable that outranks the image's own.
     *
     * @param expands whether the image's variables in its value are expanded
     */
    record Env(String name, String value, boolean expands) implements RuntimeOption {
        @Override
        public String typed() {
            return "--env " + Quoting.quote(name + "=" + value);
        }
    }

    /** None of the host's variables is passed. */
    record CleanEnv() implements RuntimeOption {
        @Override
        public String typed() {
            return "--cleanenv";
        }
    }

    record Cwd(String folder) implements RuntimeOption {
        @Override
        public String typed() {
            return "--cwd " + Quoting.quote(folder);
        }
    }
}
