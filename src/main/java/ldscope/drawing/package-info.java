/** Immutable shapes, the colours of a theme, and painters for SVG and PNG. Knows nothing of libraries or loaders. */
package ldscope.drawing;
