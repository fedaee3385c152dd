// attach_socket.h: the socket /tmp/.java_pidPID, on which jcmd and its kin reach this process.
// A tool asks for it by making the file .attach_pidPID and sending SIGQUIT. Only this user and root are served.
#pragma once

#include "base/text.h"

bool os_attach_is_requested(void);
// Makes the socket, replacing any earlier one, and returns it or -1. It is removed when the process exits.
int os_attach_listen(void);
// Blocks until an allowed user connects. -1 once a newer socket has replaced this one, which is then closed.
int os_attach_accept(int listener);
// Appends what comes next. False at the end, or if the client has been silent for too long.
bool os_attach_receive(int connection, Buffer *request);
// Also closes the connection.
void os_attach_reply(int connection, Text reply);
