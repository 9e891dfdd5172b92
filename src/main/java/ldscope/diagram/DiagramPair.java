package ldscope.diagram;

import ldscope.Internal;

/** The two sides of a comparison, as diagrams that cover the same area. */
@Internal
public record DiagramPair(Diagram left, Diagram right) {}
