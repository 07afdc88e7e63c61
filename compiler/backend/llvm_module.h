// One partition as an LLVM module. Threads that use these need a context and a machine each.
#pragma once

#include "backend/backend.h"
#include "backend/partition.h"
#include <llvm-c/TargetMachine.h>

LLVMTargetMachineRef llvm_machine_new(const BackendOptions *options);
LLVMModuleRef llvm_module_build(const CodePlan *plan, const Partition *partition,
                                const BackendOptions *options, LLVMContextRef context,
                                LLVMTargetMachineRef machine);
void llvm_module_optimise(LLVMModuleRef module, LLVMTargetMachineRef machine);
