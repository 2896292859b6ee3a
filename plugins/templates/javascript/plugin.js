// An Aileron plugin. The shapes of its arguments and results are in wit/plugin.wit.

const PARAMS_SCHEMA = {
  type: "object",
  properties: { team: { type: "string", description: "The team that owns the resources." } },
  required: ["team"],
  additionalProperties: false,
};

export const hooks = {
  describe: () => ({
    name: "team-tags",
    version: "0.1.0",
    summary: "Tags each resource with its team",
    paramsSchema: JSON.stringify(PARAMS_SCHEMA),
    transforms: true,
    checks: false,
  }),

  /** @param {{manifest: string, params: string}} request */
  transform(request) {
    const resource = JSON.parse(request.manifest);
    const { team } = JSON.parse(request.params);
    console.log(`tagging ${resource.name}`);
    resource.tags = { ...resource.tags, team };
    return JSON.stringify(resource);
  },

  check: () => [],
};
