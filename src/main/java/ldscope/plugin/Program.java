package ldscope.plugin;

import java.util.List;
import ldscope.loader.Load;
import ldscope.loader.LoadedObject;
import ldscope.loader.ProcessImage;
import ldscope.loader.Status;

/**
 * One process with all that it opens after it starts.
 *
 * @param named whether the user named it, as opposed to a scan meeting it
 * @param dlopens the libraries that the user said it opens
 * @param inferred the libraries that its objects are known to open themselves, found or not
 */
public record Program(
        ProcessImage image,
        boolean named,
        List<Load> dlopens,
        List<Plugin> plugins,
        List<Load> inferred,
        List<Loss> losses) {
    /** The real path. */
    public String path() {
        return image.program().path();
    }

    /** A library that a scan met and nothing loads. Its host may supply what it lacks, so its faults count for less. */
    public boolean isStray() {
        return !named && !image.isExecutable();
    }

    /** Plugins do not count: a host carries on without them. */
    public Status status() {
        Status status = image.startup().status();
        for (Load load : dlopens) {
            status = status.worst(load.status());
        }
        return status;
    }

    /** Start-up, then every later load that succeeds and stays. */
    public List<LoadedObject> objects() {
        return image.objects();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Program program && program.image == image;
    }

    @Override
    public int hashCode() {
        return image.hashCode();
    }

    @Override
    public String toString() {
        return path();
    }
}
