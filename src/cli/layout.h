// layout.h: `tamp layout`, which shows where the VM puts fields.
#pragma once

// `arguments` are those after the subcommand's name, ending in NULL. Returns the exit status.
int layout_command(char **arguments);
