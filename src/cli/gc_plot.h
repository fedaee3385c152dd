// gc_plot.h: draws a log's heap sizes and pauses over time.
#pragma once

#include "cli/gc_log.h"
#include <stdio.h>

// Writes SVG. The log must span some time.
void gc_plot_write(const GcLog *log, FILE *out);
