#include "os/attach_socket.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

enum { BACKLOG = 5, PATIENCE_SECONDS = 10 };

static Buffer socket_path;
static _Atomic int current_listener = -1;

static bool is_allowed(uid_t user) { return user == geteuid() || user == 0; }

static bool has_request_in(const char *folder) {
    BUFFER(path);
    buffer_format(&path, "%s/.attach_pid%d", folder, getpid());
    struct stat status;
    return stat(buffer_string(&path), &status) == 0 && is_allowed(status.st_uid);
}

bool os_attach_is_requested(void) { return has_request_in(".") || has_request_in("/tmp"); }

static void remove_socket(void) { unlink(buffer_string(&socket_path)); }

// It gets its public name only when its permissions are right and it is listening.
static bool publish(int listener) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s.tmp", buffer_string(&socket_path));
    unlink(address.sun_path);
    TRY(bind(listener, (const struct sockaddr *)&address, sizeof address) == 0);
    if (chmod(address.sun_path, S_IRUSR | S_IWUSR) == 0 && chown(address.sun_path, geteuid(), getegid()) == 0 &&
        listen(listener, BACKLOG) == 0 && rename(address.sun_path, buffer_string(&socket_path)) == 0)
        return true;
    unlink(address.sun_path);
    return false;
}

int os_attach_listen(void) {
    if (socket_path.length == 0) {
        buffer_format(&socket_path, "/tmp/.java_pid%d", getpid());
        atexit(remove_socket);
    }
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener >= 0 && !publish(listener)) {
        close(listener);
        return -1;
    }
    int replaced = atomic_exchange(&current_listener, listener);
    if (replaced >= 0)
        shutdown(replaced, SHUT_RDWR);
    return listener;
}

int os_attach_accept(int listener) {
    for (;;) {
        int connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
        if (connection < 0 && listener != current_listener) {
            close(listener);
            return -1;
        }
        if (connection < 0) { // most likely the process is out of descriptors for now
            sleep(1);
            continue;
        }
        struct ucred client;
        socklen_t size = sizeof client;
        if (getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &client, &size) == 0 && is_allowed(client.uid)) {
            struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
            setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
            return connection;
        }
        close(connection);
    }
}

bool os_attach_receive(int connection, Buffer *request) {
    char bytes[1024];
    ssize_t count = TEMP_FAILURE_RETRY(recv(connection, bytes, sizeof bytes, 0));
    TRY(count > 0);
    buffer_append(request, (Text){bytes, (uint32_t)count});
    return true;
}

void os_attach_reply(int connection, Text reply) {
    while (reply.length > 0) {
        ssize_t count = TEMP_FAILURE_RETRY(send(connection, reply.chars, reply.length, MSG_NOSIGNAL));
        if (count <= 0)
            break;
        reply = text_slice(reply, (uint32_t)count, reply.length);
    }
    close(connection);
}
