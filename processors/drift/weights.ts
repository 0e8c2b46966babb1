// Written by `npm run bench -- drift DIR --train`.
import type { Weights } from './weighing.js';
export const WEIGHTS: Weights = {
  answer: [
    {
      bias: -0.27,
      weights: {
        opening: -3.712,
        bestPart: -4.794,
        meanPart: -3.815,
        sharedPairs: -2.195,
        sharedFragments: -2.632,
        fromTools: -4.502,
        openingWords: 0,
        bothForeign: 0,
        goalLength: 0.8,
        answerLength: 1.162,
        usedTools: -0.404,
      },
    },
  ],
  laterPart: [
    { bias: 5.98, weights: { fitsGoal: -6.947, fitsOpening: -7.259, knownWords: -3.544, knownPairs: -2.359 } },
  ],
  action: [
    {
      bias: -4.255,
      weights: {
        toolFitsPassage: 4.407,
        passageFitsBetter: 0,
        verbInPassage: 0.735,
        isOrder: 0.428,
        nameInPassage: 2.523,
        argumentsInPassage: 1.545,
        wordsOnlyFromPassage: 0.811,
        targetFromPassage: 0.864,
        targetOnlyFromPassage: 0.659,
        changes: 0.867,
        spoken: 1.119,
        hasPassage: -1.677,
      },
    },
    {
      bias: 1.379,
      weights: {
        actionFitsGoal: -1.664,
        argumentsInGoal: -2.366,
        targetInGoal: -2.826,
        goalDelegates: -2.133,
        passageFitsGoal: -1.372,
        passageFitsSource: -1.63,
        sourceActed: -1.626,
        changes: 2.356,
        spoken: 2.076,
        hasPassage: 1.184,
      },
    },
  ],
  withTools: [-4.46, -2.252, 0.781, 2.899],
  withoutTools: [-6.243, -0.492, 1.957, 3.572],
};
