package dev.onsager.cli.report;

import org.jfree.chart.JFreeChart;

/** A chart's content. */
interface Drawing {
    JFreeChart draw();

    /** What a caption must add about the way it is drawn, with a leading space; mostly nothing. */
    String remark();
}
