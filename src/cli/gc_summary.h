// gc_summary.h: the `tamp gclog` command.
#pragma once

int gc_summary_command(char **arguments);
