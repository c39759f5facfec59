/** The real model that is used when none is named. */
export const DEFAULT_MODEL = 'zhipu:glm-4v-plus';
