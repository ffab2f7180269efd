/* Without a crate, a kernel declares shared memory in `asm!`. As a variable, its space and alignment are known. */
#include "emit/analysis/alignment.h"
#include "emit/transform/transform.h"
#include "lower/conventions.h"
#include <stdio.h>
#include <string.h>

enum { LONGEST_TEMPLATE = 256 };

typedef struct {
    unsigned alignment, bits, length;
} Declaration;

/* Turns punctuation into spaces. */
static void keep_words(Text template, char *words) {
    for (size_t i = 0; i < template.length; i++)
        *words++ = strchr("{}[];,", template.start[i]) ? ' ' : template.start[i];
    *words = '\0';
}

// NOLINTBEGIN(cert-err34-c, bugprone-unchecked-string-to-number-conversion): the widths keep each number in range
static bool parse_declaration(Text template, Declaration *declaration) {
    char words[LONGEST_TEMPLATE], declared[LONGEST_TEMPLATE], taken[LONGEST_TEMPLATE], kind[2];
    if (template.length >= LONGEST_TEMPLATE || !text_starts_with(text_trim(template), "{")) return false;
    keep_words(template, words);
    int at = 0, end = 0;
    declaration->alignment = 1;
    if (sscanf(words, " .shared %n.align %4u %n", &at, &declaration->alignment, &at) < 0 || !at) return false;
    int matched = sscanf(words + at, ".%1[bfsu]%2u %255s %8u cvta.shared.u64 $ 0 %255s %n", kind, &declaration->bits,
                         declared, &declaration->length, taken, &end);
    bool is_aligned = declaration->alignment && !(declaration->alignment & (declaration->alignment - 1));
    return matched == 5 && !words[at + end] && strcmp(declared, taken) == 0 && is_aligned && declaration->bits % 8 == 0;
}
// NOLINTEND(cert-err34-c, bugprone-unchecked-string-to-number-conversion)

static void declare(LLVMValueRef call, const Declaration *declaration) {
    LLVMBuilderRef builder = builder_before(call);
    LLVMTypeRef type =
        LLVMArrayType2(integer_type(builder, 8), (uint64_t)declaration->length * (declaration->bits / 8));
    LLVMValueRef variable = LLVMAddGlobalInAddressSpace(module_of(call), type, "shared_array", SPACE_SHARED);
    LLVMSetLinkage(variable, LLVMInternalLinkage);
    LLVMSetInitializer(variable, LLVMGetUndef(type));
    LLVMSetAlignment(variable, declaration->alignment);
    LLVMValueRef address = LLVMConstAddrSpaceCast(variable, LLVMPointerTypeInContext(LLVMGetValueContext(call), 0));
    replace_instruction(call, is_pointer(call) ? address : LLVMConstPtrToInt(address, LLVMTypeOf(call)));
}

/* Only where that needs no padding, of which a kernel may have none to spare. */
static void align_for_wide_accesses(LLVMModuleRef module) {
    each_variable (variable, module) {
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) != SPACE_SHARED || LLVMIsDeclaration(variable)) continue;
        unsigned long long size = LLVMABISizeOfType(LLVMGetModuleDataLayout(module), LLVMGlobalGetValueType(variable));
        if (size % WIDEST_ACCESS == 0 && LLVMGetAlignment(variable) < WIDEST_ACCESS)
            LLVMSetAlignment(variable, WIDEST_ACCESS);
    }
}

void declare_shared_memory(LLVMModuleRef module) {
    each_function (function, module) {
        if (LLVMIsDeclaration(function)) continue;
        each_instruction_in (call, function) {
            LLVMValueRef assembly = LLVMIsACallInst(call) ? LLVMIsAInlineAsm(LLVMGetCalledValue(call)) : NULL;
            if (!assembly || operand_count(call) != 1 || !(is_pointer(call) || integer_bits(call) == 64)) continue;
            Text template = {0};
            template.start = LLVMGetInlineAsmAsmString(assembly, &template.length);
            Declaration declaration;
            if (parse_declaration(template, &declaration)) declare(call, &declaration);
        }
    }
    align_for_wide_accesses(module);
}
