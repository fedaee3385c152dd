// version.h: the version of Tamp, and of the JDK that it runs.
#pragma once

#define TAMP_VERSION "0.1.0"
#define SUPPORTED_JDK_VERSION "17"
