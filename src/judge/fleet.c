#include "judge/fleet.h"

#include "judge/judge.h"
#include "report/outcome.h"
#include "resolve/move.h"

/* Equal for two nodes on which every verdict and message is the same. */
static const char *hardware_of(cp_arena *arena, const cp_stated_node *node) {
    cp_vector words = CP_LIST(arena, node->driver);
    CP_EACH(const cp_gpu, gpu, &node->gpus) {
        cp_push(arena, &words,
                cp_format(arena, "%d %s", gpu->architecture, gpu->model ? gpu->model : ""));
    }
    return cp_join_all(arena, &words, "\n");
}

void cp_judge_nodes(cp_resolver *resolver, cupath_report *report, void (*judge_node)(void *data),
                    void *data) {
    cp_arena *arena = resolver->arena;
    const cp_config *config = resolver->config;
    cp_map judged = {0};
    cp_report_begin(report, config);
    if (!config->nodes.count)
        judge_node(data);
    CP_EACH(const cp_stated_node, node, &config->nodes) {
        const char *hardware = hardware_of(arena, node);
        const cp_outcome *alike = cp_map_get(&judged, hardware);
        cp_map_add(arena, &judged, hardware, cp_report_node(report, node->name, alike));
        if (alike || arena->fault)
            continue;
        cp_move_resolver(resolver, node);
        judge_node(data);
    }
    cp_report_end(report);
}

void cp_follow_node(cp_judge *judge, const cp_resolver *leader) {
    if (judge->node == leader->config->node)
        return;
    cp_move_resolver(judge->resolver, leader->config->node);
    cp_judge_begin(judge, judge->resolver);
}
