package dev.onsager.cli.report;

import java.awt.Color;
import org.jfree.chart.renderer.PaintScale;

/** Colours for the unit interval. */
enum Palette implements PaintScale {
    /** Samples of viridis (CC0), whose lightness rises evenly, so that it also reads in grey. */
    RISING("440154 472d7b 3b528b 2c728e 21918c 28ae80 5ec962 addc30 fde725"),
    /** Blue through white to red, for values of both signs. */
    SIGNED("08457e 4f94c8 f7f7f7 dd6f4f 8c1020");

    private final String anchors;

    Palette(String anchors) {
        this.anchors = anchors;
    }

    @Override
    public double getLowerBound() {
        return 0;
    }

    @Override
    public double getUpperBound() {
        return 1;
    }

    @Override
    public Color getPaint(double position) {
        String[] colours = anchors.split(" ", -1);
        double scaled = position * (colours.length - 1);
        int below = Math.min((int) scaled, colours.length - 2);
        float[] mixed = Color.decode("#" + colours[below]).getRGBColorComponents(null);
        float[] above = Color.decode("#" + colours[below + 1]).getRGBColorComponents(null);
        for (int i = 0; i < mixed.length; i++) {
            mixed[i] = (float) Math.clamp(mixed[i] + (scaled - below) * (above[i] - mixed[i]), 0, 1);
        }
        return new Color(mixed[0], mixed[1], mixed[2]);
    }
}
