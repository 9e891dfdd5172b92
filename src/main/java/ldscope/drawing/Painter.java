package ldscope.drawing;

/** Puts shapes on some medium, and decides nothing about them. */
public interface Painter {
    void plate(Shape.Plate plate);

    void polygon(Shape.Polygon polygon);

    void curve(Shape.Curve curve);

    void label(Shape.Label label);
}
