// A stand-in for libcuda.so.1, for tests only. It runs the real kernel source on the host, and
// aborts on a call that a real driver would refuse or that would corrupt memory.
//
// The environment sets the scene:
//   STANDIN_DEVICES=N             the number of devices (1)
//   STANDIN_FREE_BYTES=N          each device's memory
//   STANDIN_FAIL=CALL:DEVICE:N:E  CALL returns error E on that device, after N successes
//   STANDIN_CORRUPT=1             every launch flips a bit of its result
//   STANDIN_SLOW_DEVICE=N         that device takes four times as long
//   STANDIN_LOG=FILE              each launch appends "device replicas steps"
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <mutex>
#include <string>
#include <thread>

#include "warp.h"

#include "../../../cuda/advance.cu"

namespace {

struct Context {
    int device;
    size_t used;
};
struct Allocation {
    Context *context;
    size_t bytes;
};
struct Module {
    Context *context;
    std::string ptx;
};
struct Function {
    Context *context;
    void (*kernel)(ARGUMENTS);
};

enum { Success = 0, OutOfMemory = 2, InvalidDevice = 101, NotFound = 500, MaxDevices = 8, ArgumentCount = 13 };

std::mutex lock;
Context contexts[MaxDevices];
std::map<u64, Allocation> allocations;
thread_local Context *currentContext;

long setting(const char *name, long otherwise) { return getenv(name) ? atol(getenv(name)) : otherwise; }
size_t memoryBytes() { return setting("STANDIN_FREE_BYTES", 1L << 30); }

Context *context() {
    if (!currentContext) violation("no context is current on this thread");
    return currentContext;
}

int injected(const std::string &call, int device) {
    static std::map<std::string, int> successes;
    const char *plan = getenv("STANDIN_FAIL");
    char name[64];
    int failingDevice, after, error;
    if (!plan || sscanf(plan, "%63[^:]:%d:%d:%d", name, &failingDevice, &after, &error) != 4) return Success;
    std::lock_guard guard(lock);
    return call == name && device == failingDevice && successes[plan]++ >= after ? error : Success;
}

#define ENTER_DEVICE(device) \
    if (int error = injected(__func__, device)) return error
#define ENTER ENTER_DEVICE(context()->device)

void checkRange(u64 address, size_t bytes) {
    std::lock_guard guard(lock);
    auto found = allocations.find(address);
    if (found == allocations.end() || bytes == 0 || bytes > found->second.bytes) violation("an access is outside its allocation");
    if (found->second.context != context()) violation("memory of another device is used");
}

size_t wholePages(size_t bytes) { return (bytes + getpagesize() - 1) / getpagesize() * getpagesize(); }

void record(u64 replicas, u64 steps) {
    if (FILE *log = getenv("STANDIN_LOG") ? fopen(getenv("STANDIN_LOG"), "a") : nullptr) {
        fprintf(log, "%d %llu %llu\n", context()->device, replicas, steps);
        fclose(log);
    }
}

}  // namespace

extern "C" {

int cuInit(unsigned) { return injected("cuInit", 0); }
int cuGetErrorString(int, const char **text) { return *text = "stand-in error", Success; }
int cuDeviceGetCount(int *count) { return *count = setting("STANDIN_DEVICES", 1), Success; }
int cuDeviceGet(int *device, int index) { return *device = index, index < setting("STANDIN_DEVICES", 1) ? Success : InvalidDevice; }
int cuDeviceGetName(char *name, int, int) { return strcpy(name, "test stand-in"), Success; }
int cuDeviceTotalMem_v2(size_t *bytes, int) { return *bytes = memoryBytes(), Success; }
int cuDeviceGetAttribute(int *value, int, int) { return *value = 1, Success; }
int cuCtxSetCurrent(Context *next) { return currentContext = next, Success; }
int cuMemGetInfo_v2(size_t *free, size_t *total) { return *total = memoryBytes(), *free = *total - context()->used, Success; }

int cuDevicePrimaryCtxRetain(Context **result, int device) {
    ENTER_DEVICE(device);
    contexts[device].device = device;
    return *result = &contexts[device], Success;
}

int cuCtxSynchronize() {
    ENTER;
    return Success;
}

// An allocation starts as NaNs and ends at a page that cannot be touched.
int cuMemAlloc_v2(u64 *address, size_t bytes) {
    ENTER;
    std::lock_guard guard(lock);
    if (context()->used + bytes > memoryBytes()) return OutOfMemory;
    char *pages = (char *)mmap(nullptr, wholePages(bytes) + 2 * getpagesize(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + getpagesize();
    mprotect(pages, wholePages(bytes), PROT_READ | PROT_WRITE);
    memset(pages, 0xFF, wholePages(bytes));
    *address = u64(pages + wholePages(bytes) - bytes);
    allocations[*address] = {context(), bytes};
    return context()->used += bytes, Success;
}

int cuMemFree_v2(u64 address) {
    checkRange(address, 1);
    std::lock_guard guard(lock);
    size_t bytes = allocations[address].bytes;
    munmap((char *)address + bytes - wholePages(bytes) - getpagesize(), wholePages(bytes) + 2 * getpagesize());
    return allocations.erase(address), context()->used -= bytes, Success;
}

int cuMemcpyHtoD_v2(u64 to, const void *from, size_t bytes) {
    ENTER;
    return checkRange(to, bytes), memcpy((void *)to, from, bytes), Success;
}

int cuMemcpyDtoH_v2(void *to, u64 from, size_t bytes) {
    ENTER;
    return checkRange(from, bytes), memcpy(to, (void *)from, bytes), Success;
}

int cuModuleLoadData(Module **module, const char *ptx) {
    ENTER;
    if (!strstr(ptx, ".version ")) violation("the module is not PTX");
    return *module = new Module{context(), ptx}, Success;
}

int cuModuleUnload(Module *module) { return delete module, Success; }

int cuModuleGetFunction(Function **function, Module *module, const char *name) {
    static std::map<std::string, void (*)(ARGUMENTS)> kernels = {
#define X(kind, certain, size) {"advance" #kind #size, advance##kind##size},
        EACH_KERNEL(X)};
    auto declares = [&](int i) { return module->ptx.find(".u64 " + std::string(name) + "_param_" + std::to_string(i)) != std::string::npos; };
    if (module->ptx.find(".entry " + std::string(name) + "(") == std::string::npos) return NotFound;
    for (int i = 0; i <= ArgumentCount; i++)
        if (declares(i) != (i < ArgumentCount)) violation("the PTX has other arguments than the source");
    return *function = new Function{module->context, kernels.at(name)}, Success;
}

int cuLaunchKernel(Function *function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX, unsigned blockY,
                   unsigned blockZ, unsigned sharedBytes, void *stream, u64 **arguments, void *extra) {
    ENTER;
    if (function->context != context()) violation("a kernel of another device is launched");
    if (!gridX || gridY * gridZ * blockY * blockZ != 1 || blockX != BlockThreads || sharedBytes || stream || extra) violation("bad launch shape");
    u64 a[ArgumentCount];
    for (int i = 0; i < ArgumentCount; i++) a[i] = *arguments[i];
    u64 state = a[0], rows = a[1], rowCount = a[2], count = a[3], dim = a[4], from = a[7], to = a[8];
    if (from >= to || u64(gridX) * blockX < count * Substreams) violation("bad launch range");
    checkRange(state, 8 * count * dim);
    if (rowCount) checkRange(rows, 4 * rowCount * dim);
    record(count, to - from);

    // The state's allocation is usually larger than this launch's share, whose end is watched too.
    char *end = (char *)state + 8 * count * dim;
    std::string beyond(end, std::min<size_t>(wholePages(u64(end)) - u64(end), 4096));
    auto began = std::chrono::steady_clock::now();
    Warp warp;
    blockDim.x = blockX;
    for (blockIdx.x = 0; blockIdx.x < gridX; blockIdx.x++)
        for (unsigned first = 0; first < blockX; first += Warp::Lanes)
            warp.run(first, [&] { function->kernel((float *)state, (float *)rows, a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12]); });
    if (memcmp(end, beyond.data(), beyond.size())) violation("the kernel wrote past its columns");
    if (setting("STANDIN_CORRUPT", 0)) *(u32 *)state ^= 1;
    if (setting("STANDIN_SLOW_DEVICE", -1) == context()->device) std::this_thread::sleep_for(3 * (std::chrono::steady_clock::now() - began));
    return Success;
}
}
