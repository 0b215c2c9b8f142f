#include <reprise/client.h>

int main() {
    rp_error error;
    const rp_client_config config = {"127.0.0.1"};
    return rp_client_open(&config, &error) == nullptr;
}
