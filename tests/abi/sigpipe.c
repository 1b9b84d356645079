/* Has a client hang up just before each kind of write of the port, with SIGPIPE at its default action.
 *
 * The library's calls reach the system through the three functions below, which choose the moment.
 * With the argument "unguarded" they also drop MSG_NOSIGNAL, to show that the program would then die. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <uchar.h>
#include <unistd.h>

#include "statebridge.h"

#define TEXT(literal) (const uint16_t *)u##literal, (uint32_t)(sizeof(u##literal) / 2 - 1)
#define BYTES(literal) literal, sizeof(literal) - 1
#define HANDSHAKE(token)                                                              \
    "GET / HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n" \
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"       \
    "Authorization: Bearer " token "\r\n\r\n"
#define REQUIRE(condition) ((condition) ? (void)0 : (printf("line %d: %s\n", __LINE__, #condition), exit(1)))

static int port, kept_flags = ~0;
/* The client that hangs up before the next write to it, or -1. */
static atomic_int doomed = -1;
static atomic_int broken_writes;

static int is_connected_to(int line, int client) {
    struct sockaddr_in far = {0}, near = {0};
    return getpeername(line, &far, &(socklen_t){sizeof far}) == 0 &&
           getsockname(client, &near, &(socklen_t){sizeof near}) == 0 && far.sin_port == near.sin_port;
}

static long write_as(long call, int line, const void *data, long second, long third) {
    int client = doomed, is_doomed = client >= 0 && is_connected_to(line, client);
    if (is_doomed) {
        doomed = -1;
        close(client);
        /* Only once the closed end has answered with a reset does a write raise the signal. */
        while (syscall(SYS_sendto, line, "", 1, MSG_NOSIGNAL, NULL, 0) >= 0 || errno != EPIPE) {
            poll(NULL, 0, 1);
        }
    }
    long written = syscall(call, line, data, second, third, NULL, 0);
    broken_writes += is_doomed && written < 0 && errno == EPIPE;
    return written;
}

ssize_t send(int line, const void *data, size_t length, int flags) {
    return write_as(SYS_sendto, line, data, (long)length, flags & kept_flags);
}

ssize_t sendmsg(int line, const struct msghdr *message, int flags) {
    return write_as(SYS_sendmsg, line, message, flags & kept_flags, 0);
}

ssize_t writev(int line, const struct iovec *parts, int count) {
    return write_as(SYS_writev, line, parts, count, 0);
}

static int new_client(void) {
    struct sockaddr_in address = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {0}};
    int client = socket(AF_INET, SOCK_STREAM, 0);
    REQUIRE(connect(client, &address, sizeof address) == 0);
    return client;
}

static int admitted_client(void) {
    char answer[1024] = {0};
    int client = new_client();
    REQUIRE(write(client, BYTES(HANDSHAKE("right"))) > 0 && read(client, answer, sizeof answer - 1) > 0);
    REQUIRE(strstr(answer, " 101 ") && strstr(answer, "\r\n\r\n"));
    return client;
}

static void hang_up_after(int client, const char *bytes, size_t length) {
    int before = broken_writes;
    doomed = client;
    REQUIRE(write(client, bytes, length) > 0);
    for (int waited = 0; broken_writes == before; waited++) {
        REQUIRE(waited < 60000);
        poll(NULL, 0, 1);
    }
}

static int discover_port(void) {
    char path[4096], text[4096] = {0};
    snprintf(path, sizeof path, "%s/games/%d.json", getenv("STATEBRIDGE_HOME"), getpid());
    FILE *file = fopen(path, "r");
    REQUIRE(file && fread(text, 1, sizeof text - 1, file) > 0 && fclose(file) == 0);
    return atoi(strstr(text, "\"port\":") + strlen("\"port\":"));
}

int main(int count, char **arguments) {
    if (count > 1 && strcmp(arguments[1], "unguarded") == 0) {
        kept_flags = ~MSG_NOSIGNAL;
    }
    signal(SIGPIPE, SIG_DFL);
    REQUIRE(statebridge_begin_play(STATEBRIDGE_ABI_VERSION, TEXT("{}")) == SB_STATUS_OK);
    REQUIRE(statebridge_open_port(TEXT("{\"open\":true,\"port\":0,\"token\":\"right\"}")) == SB_STATUS_OK);
    port = discover_port();

    hang_up_after(new_client(), BYTES(HANDSHAKE("right")));
    hang_up_after(new_client(), BYTES(HANDSHAKE("wrong")));
    /* WebSocket frames with a mask of zeros: text, a ping, binary, which is refused, and a goodbye. */
    hang_up_after(admitted_client(), BYTES("\x81\x82\0\0\0\0{}"));
    hang_up_after(admitted_client(), BYTES("\x89\x80\0\0\0\0"));
    hang_up_after(admitted_client(), BYTES("\x82\x80\0\0\0\0"));
    hang_up_after(admitted_client(), BYTES("\x88\x80\0\0\0\0"));
    doomed = admitted_client();
    REQUIRE(statebridge_close_port() == SB_STATUS_OK);

    /* The action is the game's to choose. */
    REQUIRE(signal(SIGPIPE, SIG_DFL) == SIG_DFL);
    printf("%d writes met a closed socket\n", broken_writes);
    return 0;
}
