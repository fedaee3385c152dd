// version.h: the version of Tamp, and of the JDKs that it runs.
#pragma once

#define TAMP_VERSION "0.1.0"
#define SUPPORTED_JDK_VERSIONS "17, 21 or 25"
#define VM_NAME "Tamp 64-Bit Server VM"
