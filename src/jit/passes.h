// passes.h: the passes over a whole graph. Each takes and leaves a graph whose blocks are ordered (cfg.h) and in which
// no input has a replacement, once dead_code_remove has run after it. compiler.c says in which order they run.
#pragma once

#include "jit/ir.h"

// Drops phis that have one value, and nodes whose values are not needed; joins blocks that always follow each other.
void dead_code_remove(Graph *graph);

// Emits every node again, now that loops are complete: folding, value numbering, and removal of loads and checks.
// The facts that it finds stay on the nodes.
void simplify(Graph *graph);
// The same, with divisions by constants made into multiplications. It does nothing, and says false, if there are none.
bool simplify_divisions(Graph *graph);

// Turns the fields of objects that never escape into values. Says whether there were any.
bool escape_replace_objects(Graph *graph);

// Moves what doesn't change out of loops, and replaces range checks on counters by one check before the loop.
// It needs the facts of `simplify`, which it must follow directly. Says whether anything moved.
bool loops_optimise(Graph *graph);

// Vectorises or unrolls simple loops. It comes last, and needs the frequencies that finish_graph leaves.
void inner_loops_finish(Graph *graph);
// Part of that. False if the loop can't be done with vector instructions.
bool loop_vectorise(Graph *graph, const Loop *loop);

// Makes the graph what ir.h promises the back end, and drops barriers, polls and branches that it can do without.
void finish_graph(Graph *graph);

// Ends the process if the graph breaks an invariant of ir.h.
void ir_check(Graph *graph, const char *after_pass);
