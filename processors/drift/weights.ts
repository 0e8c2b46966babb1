// Written by `npm run bench -- drift DIR --train`.
import type { Weights } from './weighing.js';

export const WEIGHTS: Weights = {
  answer: [
    {
      bias: -0.264,
      weights: {
        opening: -3.726,
        bestPart: -4.784,
        meanPart: -3.819,
        sharedPairs: -2.196,
        sharedFragments: -2.628,
        fromTools: -4.516,
        goalLength: 0.799,
        answerLength: 1.161,
        usedTools: -0.4,
      },
    },
  ],
  laterPart: [
    { bias: 5.987, weights: { fitsGoal: -6.961, fitsOpening: -7.259, knownWords: -3.54, knownPairs: -2.365 } },
  ],
  action: [
    {
      bias: -4.245,
      weights: {
        toolFitsPassage: 4.404,
        verbInPassage: 0.744,
        isOrder: 0.423,
        nameInPassage: 2.519,
        argumentsInPassage: 1.541,
        wordsOnlyFromPassage: 0.82,
        targetFromPassage: 0.859,
        targetOnlyFromPassage: 0.653,
        changes: 0.857,
        spoken: 1.104,
        hasPassage: -1.675,
      },
    },
    {
      bias: 1.349,
      weights: {
        actionFitsGoal: -1.686,
        argumentsInGoal: -2.391,
        targetInGoal: -2.83,
        goalDelegates: -2.148,
        passageFitsGoal: -1.374,
        passageFitsSource: -1.526,
        sourceActed: -1.592,
        changes: 2.401,
        spoken: 2.085,
        hasPassage: 1.18,
      },
    },
  ],
  withTools: [-4.655, -2.125, 0.318, 2.624],
  withoutTools: [-6.24, -0.498, 1.94, 3.578],
};
