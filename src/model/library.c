#include "model/library.h"

Library library;
LibraryOffsets offsets;
