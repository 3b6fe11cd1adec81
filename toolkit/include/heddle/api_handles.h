/* What the runtime and driver APIs have in common. Their handles are interchangeable. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define HEDDLE_BEGIN_C extern "C" {
#define HEDDLE_END_C }
#define HEDDLE_DEFAULT(value) = value
#else
#define HEDDLE_BEGIN_C
#define HEDDLE_END_C
#define HEDDLE_DEFAULT(value)
#endif

typedef struct CUstream_st* CUstream;
typedef struct CUevent_st* CUevent;
typedef struct CUctx_st* CUcontext;
typedef struct CUfunc_st* CUfunction;
typedef struct CUkern_st* CUkernel;
typedef struct CUmemPoolHandle_st* CUmemoryPool;
typedef struct CUgraph_st* CUgraph;
typedef struct CUgraphNode_st* CUgraphNode;
typedef struct CUgraphExec_st* CUgraphExec;
typedef struct CUuserObject_st* CUuserObject;

typedef struct CUuuid_st {
  char bytes[16];
} CUuuid;
