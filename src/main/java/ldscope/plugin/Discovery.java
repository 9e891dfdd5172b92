package ldscope.plugin;

import java.util.List;

/** What one host would find. */
record Discovery(List<Offer> offers, List<Loss> losses) {
    static final Discovery NOTHING = of(List.of());

    static Discovery of(List<Offer> offers) {
        return new Discovery(offers, List.of());
    }
}
