// archive_command.h: `tamp archive`, which lists, inspects, checks and removes archives.
#pragma once

int archive_command(char **arguments);
