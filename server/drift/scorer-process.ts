// The model runs here, in a process of its own: a crash in its native code cannot take the collector with it.
import { messageOf } from '../../model/errors.js';
import { cached, type Embed, loadEmbedder } from '../../processors/drift/embedder.js';
import { distanceBetween, scoreTrajectory } from '../../processors/drift/scorer.js';
import { safeReason } from '../../storage/failures.js';
import { giveWay, NICER_BY } from '../../storage/priority.js';
import type { TaskReply, TaskRequest, Tasks } from './messages.js';

let embed: Embed;

// Acknowledgements and roll-ups come first.
giveWay(NICER_BY + 5);

const tasks: Tasks = {
  async load({ files, cache }) {
    const model = await loadEmbedder(files);
    embed = cache ? cached(model) : model;
  },
  distance: ([goal, answer]) => distanceBetween(goal, answer, embed),
  score: (trajectory) => scoreTrajectory(trajectory, embed),
  // Only a collector needs the storage code.
  scoreRuns: async (request) => (await import('./score-runs.js')).scoreRuns(request, embed),
};

process.on('message', async ({ id, name, input }: TaskRequest) => {
  const reply: TaskReply = await tasks[name](input as never).then(
    (result) => ({ id, result }),
    (error: unknown) => ({ id, error: name === 'load' ? messageOf(error) : safeReason(error) }),
  );
  process.send!(reply, undefined, undefined, () => {});
});
process.on('disconnect', () => process.exit());
// Ctrl-C reaches the whole process group. The parent decides when this process ends.
process.on('SIGINT', () => {});
