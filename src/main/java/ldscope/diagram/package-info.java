/**
 * What is shown of an analysis, and where. A {@link ldscope.diagram.View} of an analysis gives a {@link
 * ldscope.diagram.Sketch} of cards and links; a {@link ldscope.diagram.Layout} places them; a {@link
 * ldscope.diagram.Diagram} turns both into shapes.
 */
package ldscope.diagram;
