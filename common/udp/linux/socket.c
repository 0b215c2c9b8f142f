#include "udp/socket.h"

#include <linux/filter.h>
#include <netinet/in.h>
#include <netinet/udp.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>

void rp_udp_wait(const ENetSocket *sockets, int count, int milliseconds) {
    struct pollfd waited[RP_MAX_WAITED_SOCKETS];
    for (int i = 0; i < count; i++) waited[i] = (struct pollfd){sockets[i], POLLIN};
    poll(waited, (nfds_t)count, milliseconds);
}

void rp_udp_accept_up_to(ENetSocket socket, size_t size) {
    const uint32_t header = sizeof(struct udphdr);
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_LEN, 0),
        BPF_JUMP(BPF_JMP | BPF_JGT | BPF_K, header, 0, 2),
        BPF_JUMP(BPF_JMP | BPF_JGT | BPF_K, header + (uint32_t)size, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, UINT32_MAX), // Keep.
        BPF_STMT(BPF_RET | BPF_K, 0),          // Drop.
    };
    const struct sock_fprog program = {sizeof steps / sizeof *steps, steps};
    setsockopt(socket, SOL_SOCKET, SO_ATTACH_FILTER, &program, sizeof program);
}

void rp_udp_share_port(ENetSocket socket) {
    setsockopt(socket, SOL_SOCKET, SO_REUSEPORT, &(int){1}, sizeof(int));
}

void rp_udp_report_destinations(ENetSocket socket) {
    setsockopt(socket, IPPROTO_IP, IP_PKTINFO, &(int){1}, sizeof(int));
}

bool rp_udp_take_destination(ENetSocket socket, uint32_t *address) {
    struct in_pktinfo info;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof info)];
    struct msghdr message = {.msg_control = control, .msg_controllen = sizeof control};
    if (recvmsg(socket, &message, MSG_DONTWAIT) < 0 || !CMSG_FIRSTHDR(&message)) return false;
    memcpy(&info, CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof info);
    *address = info.ipi_spec_dst.s_addr;
    return true;
}
