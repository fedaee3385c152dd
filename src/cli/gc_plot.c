#include "cli/gc_plot.h"
#include <math.h>
#include <string.h>

enum { WIDTH = 960, HEIGHT = 580, LEFT = 70, RIGHT = 930, PANEL_HEIGHT = 210, HEAP_TOP = 45, PAUSES_TOP = 320 };
#define BLUE "#1f6fb2"
#define RED "#d1495b"
#define GREY "#8a8a8a"

typedef struct {
    double step, end;
} Axis;

typedef struct {
    FILE *out;
    int top;
    Axis time, value;
} Panel;

// About five steps of 1, 2 or 5 times a power of ten.
static Axis axis_up_to(double largest) {
    largest = fmax(largest, 0.001);
    double power = pow(10, floor(log10(largest / 6))), rough = largest / 6 / power;
    double step = power * (rough <= 1 ? 1 : rough <= 2 ? 2 : rough <= 5 ? 5 : 10);
    return (Axis){step, ceil(largest / step) * step};
}

static double x_of(const Panel *panel, double seconds) { return LEFT + seconds / panel->time.end * (RIGHT - LEFT); }

static double y_of(const Panel *panel, double value) {
    return panel->top + PANEL_HEIGHT * (1 - value / panel->value.end);
}

static void draw_frame(const Panel *panel, const char *title, const char *legend) {
    fprintf(panel->out, "<text x='%d' y='%d' font-weight='bold'>%s</text>\n", LEFT, panel->top - 14, title);
    fprintf(panel->out, "<text x='%d' y='%d' text-anchor='end'>%s</text>\n", RIGHT, panel->top - 14, legend);
    for (int i = 0; i <= lround(panel->value.end / panel->value.step); i++) {
        double value = i * panel->value.step, y = y_of(panel, value);
        fprintf(panel->out, "<path d='M%d %.1fH%d' stroke='#ddd'/><text x='%d' y='%.1f' text-anchor='end'>%g</text>\n",
                LEFT, y, RIGHT, LEFT - 8, y + 4, value);
    }
    for (int i = 0; i * panel->time.step <= panel->time.end; i++)
        fprintf(panel->out, "<text x='%.1f' y='%d' text-anchor='middle'>%g s</text>\n",
                x_of(panel, i * panel->time.step), panel->top + PANEL_HEIGHT + 20, i * panel->time.step);
}

static void draw_point(const Panel *panel, double seconds, double value) {
    if (!isnan(seconds) && !isnan(value))
        fprintf(panel->out, "%.1f,%.1f ", x_of(panel, seconds), y_of(panel, value));
}

static double start_of(const GcEvent *event) { return fmax(event->seconds - fmax(event->millis, 0) / 1000, 0); }

static void draw_heap(const Panel *panel, const GcLog *log) {
    draw_frame(panel, "Heap, MB",
               "<tspan fill='" BLUE "'>used</tspan> <tspan dx='12' fill='" GREY "'>committed</tspan>");
    const GcEvent *end = log->events.items + log->events.count;
    fputs("<polyline fill='none' stroke='" GREY "' stroke-width='1.5' points='", panel->out);
    for (const GcEvent *event = log->events.items; event < end; event++)
        draw_point(panel, event->seconds, event->committed_mb);
    fputs("'/>\n<polyline fill='none' stroke='" BLUE "' stroke-linejoin='round' points='", panel->out);
    for (const GcEvent *event = log->events.items; event < end; event++) {
        draw_point(panel, start_of(event), event->before_mb);
        draw_point(panel, event->seconds, event->after_mb);
    }
    fputs("'/>\n", panel->out);
}

static void draw_pauses(const Panel *panel, const GcLog *log) {
    draw_frame(panel, "Pauses, ms", "<tspan fill='" RED "'>full</tspan> <tspan dx='12' fill='" BLUE "'>other</tspan>");
    for (const GcEvent *event = log->events.items; event < log->events.items + log->events.count; event++)
        if (event->is_pause && !isnan(event->seconds))
            fprintf(panel->out, "<circle cx='%.1f' cy='%.1f' r='2.5' fill='%s'/>\n", x_of(panel, event->seconds),
                    y_of(panel, event->millis), strstr(event->name, "Full") ? RED : BLUE);
}

void gc_plot_write(const GcLog *log, FILE *out) {
    double largest_heap = 0, longest_pause = 0;
    for (const GcEvent *event = log->events.items; event < log->events.items + log->events.count; event++) {
        largest_heap = fmax(largest_heap, fmax(fmax(event->before_mb, event->after_mb), event->committed_mb));
        longest_pause = fmax(longest_pause, event->is_pause ? event->millis : 0);
    }
    fprintf(out,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='13'>\n"
            "<rect width='100%%' height='100%%' fill='white'/>\n",
            WIDTH, HEIGHT);
    Axis time = {axis_up_to(log->seconds).step, log->seconds};
    draw_heap(&(Panel){out, HEAP_TOP, time, axis_up_to(largest_heap)}, log);
    draw_pauses(&(Panel){out, PAUSES_TOP, time, axis_up_to(longest_pause)}, log);
    fputs("</svg>\n", out);
}
