// compare.h: `tamp compare`, which runs a command on HotSpot and on Tamp in turns.
#pragma once

int compare_command(char **arguments);
