// Stands in for NVIDIA's driver and compiler. It builds the kernels with c++, and runs them on the processor.

#include <dlfcn.h>

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <regex>
#include <string>

constexpr size_t MEMORY_BYTES = 1 << 20;
constexpr int PROCESSORS_ATTRIBUTE = 16;
constexpr int FAILURE = 6;

using Launcher = void (*)(unsigned blocks, unsigned threads, void** arguments);

struct Program {
    std::string source;
    // It passes for the compiled code.
    std::string library_path;
};

static std::string for_processor(const std::string& source) {
    std::string program = "#include \"" HEADER_PATH "\"\n" + source;
    std::regex kernel(R"(__global__ void (?:__launch_bounds__\([^)]*\)\s*)?(\w+))");
    for (std::sregex_iterator found(source.begin(), source.end(), kernel), end; found != end; ++found) {
        program += found->format("extern \"C\" void launch_$1(u32 b, u32 t, void** a) { launch($1, b, t, a); }\n");
    }
    return program;
}

static int copy(void* to, const void* from, size_t bytes) {
    memcpy(to, from, bytes);
    return 0;
}

template <class T>
static int answer(T* place, T value) {
    *place = value;
    return 0;
}

extern "C" {

int nvrtcCreateProgram(Program** program, const char* source) {
    return answer(program, new Program{source});
}

int nvrtcCompileProgram(Program* program) {
    std::string stem = FOLDER "/kernels-" + std::to_string(std::hash<std::string>()(program->source));
    program->library_path = stem + ".so";
    if (std::ifstream(program->library_path)) {
        return 0;
    }
    std::ofstream(stem + ".cpp") << for_processor(program->source);
    std::string flags = "-std=c++17 -O2 -w -fno-strict-aliasing -fcf-protection=none -shared -fPIC -Wl,-Bsymbolic";
    return system(("c++ " + flags + " '" + stem + ".cpp' -o '" + stem + ".so'").c_str()) ? FAILURE : 0;
}

int nvrtcGetProgramLogSize(Program*, size_t* bytes) {
    return answer<size_t>(bytes, 1);
}
int nvrtcGetProgramLog(Program*, char* log) {
    return answer(log, '\0');
}
int nvrtcGetPTXSize(Program* program, size_t* bytes) {
    return answer(bytes, program->library_path.size() + 1);
}
int nvrtcGetPTX(Program* program, char* code) {
    return !strcpy(code, program->library_path.c_str());
}
int nvrtcDestroyProgram() {
    return 0;
}

int cuInit() {
    return 0;
}
int cuDeviceGet(int* device) {
    return answer(device, 0);
}
int cuDevicePrimaryCtxRetain(size_t* context) {
    return answer<size_t>(context, 1);
}
int cuDevicePrimaryCtxRelease_v2() {
    return 0;
}
int cuCtxGetCurrent(size_t* context) {
    return answer<size_t>(context, 1);
}
int cuCtxSetCurrent() {
    return 0;
}
int cuStreamSynchronize() {
    return 0;
}
int cuStreamWaitEvent() {
    return 0;
}
int cuEventCreate(size_t* event) {
    return answer<size_t>(event, 1);
}
int cuEventRecord() {
    return 0;
}
int cuEventDestroy_v2() {
    return 0;
}

int cuDeviceGetAttribute(int* value, int attribute) {
    return answer(value, attribute == PROCESSORS_ATTRIBUTE ? 1 : 0);
}

int cuMemGetInfo_v2(size_t* free, size_t* total) {
    return answer(free, *total = MEMORY_BYTES);
}
int cuMemAlloc_v2(void** memory, size_t bytes) {
    return posix_memalign(memory, 256, bytes);
}
int cuMemsetD8Async(void* memory, unsigned char value, size_t bytes) {
    return !memset(memory, value, bytes);
}
int cuMemcpyHtoDAsync_v2(void* to, const void* from, size_t bytes) {
    return copy(to, from, bytes);
}
int cuMemcpyDtoHAsync_v2(void* to, const void* from, size_t bytes) {
    return copy(to, from, bytes);
}

int cuMemFree_v2(void* memory) {
    free(memory);
    return 0;
}

int cuModuleLoadData(void** module, const char* path) {
    return !(*module = dlopen(path, RTLD_NOW));
}
int cuModuleUnload() {
    return 0;
}

int cuModuleGetFunction(void** function, void* module, const char* name) {
    return !(*function = dlsym(module, (std::string("launch_") + name).c_str()));
}

int cuLaunchKernel(Launcher launcher, unsigned blocks, unsigned, unsigned, unsigned threads, unsigned, unsigned,
                   unsigned, void*, void** arguments) {
    launcher(blocks, threads, arguments);
    return 0;
}
}
