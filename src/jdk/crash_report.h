// crash_report.h: what the VM says on standard error before it aborts, after a fault or a failed check.
#pragma once

void crash_report_setup(void);
