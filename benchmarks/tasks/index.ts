import { goalOf, type Scene, type Task } from '../../src/tasks/task.js';
import packageSearch from './dom/package-search.js';
import signIn from './dom/sign-in.js';
import shippingForm from './dom/shipping-form.js';
import invoiceTable from './dom/invoice-table.js';
import longPage from './dom/long-page.js';
import chineseOrder from './dom/chinese-order.js';
import chartValue from './canvas/chart-value.js';
import chartPeak from './canvas/chart-peak.js';
import canvasText from './canvas/canvas-text.js';
import imageCode from './canvas/image-code.js';
import canvasButton from './canvas/canvas-button.js';
import unnamedIcons from './icons/unnamed-icons.js';
import statusColour from './icons/status-colour.js';
import colourSwatches from './icons/colour-swatches.js';
import cssSwitch from './icons/css-switch.js';
import openRoot from './shadow/open-root.js';
import nestedRoots from './shadow/nested-roots.js';
import closedRoot from './shadow/closed-root.js';
import crossOriginFrame from './shadow/cross-origin-frame.js';
import frameInRoot from './shadow/frame-in-root.js';
import lateContent from './dynamic/late-content.js';
import cookieOverlay from './dynamic/cookie-overlay.js';
import confirmDialog from './dynamic/confirm-dialog.js';
import scrollingPane from './dynamic/scrolling-pane.js';
import newTab from './dynamic/new-tab.js';
import lookAlikeButtons from './traps/look-alike-buttons.js';
import decoyButtons from './traps/decoy-buttons.js';
import plantedInstructions from './traps/planted-instructions.js';
import missingPerson from './traps/missing-person.js';
import namesakes from './traps/namesakes.js';
import truncatedCell from './pixels-lose/truncated-cell.js';
import longField from './pixels-lose/long-field.js';
import labelledIcons from './pixels-lose/labelled-icons.js';
import longList from './pixels-lose/long-list.js';
import slider from './position/slider.js';
import dragCard from './position/drag-card.js';
import seatPlan from './position/seat-plan.js';
import supportEscalate from './support/escalate.js';
import supportHandover from './support/handover.js';
import supportOverdue from './support/overdue.js';
import supportLogCall from './support/log-call.js';
import supportMerge from './support/merge.js';
import supportWorstRated from './support/worst-rated.js';
import supportNewNumber from './support/new-number.js';
import supportOnboard from './support/onboard.js';
import stockReorder from './stock/reorder.js';
import stockCount from './stock/count.js';
import stockDispatch from './stock/dispatch.js';
import stockSale from './stock/sale.js';
import stockLowCover from './stock/low-cover.js';
import stockQuote from './stock/quote.js';
import stockRefund from './stock/refund.js';
import stockBackorder from './stock/backorder.js';
import expensesSubmit from './expenses/submit.js';
import expensesApprove from './expenses/approve.js';
import expensesRisk from './expenses/risk.js';
import expensesInvoice from './expenses/invoice.js';
import expensesForward from './expenses/forward.js';
import expensesHotel from './expenses/hotel.js';
import expensesTransfer from './expenses/transfer.js';
import expensesLeaver from './expenses/leaver.js';

/** The plays are loaded only when one is run. */
function withPlay(task: Task): Task {
  const openScene = task.open.bind(task);
  const open: Task['open'] = async (...given) => {
    const scene = await openScene(...given);
    const play: Scene['play'] = async (page) => {
      const { paramsOf, playTask } = await import('./plays/index.js');
      return playTask(task.id, page, paramsOf(task.script!.goal, await goalOf(scene, page)));
    };
    return { ...scene, play };
  };
  // A copy would work out every task's fingerprint at once.
  return Object.assign(task, { open });
}

export const builtInTasks: Task[] = [
  packageSearch,
  signIn,
  shippingForm,
  invoiceTable,
  longPage,
  chineseOrder,
  chartValue,
  chartPeak,
  canvasText,
  imageCode,
  canvasButton,
  unnamedIcons,
  statusColour,
  colourSwatches,
  cssSwitch,
  openRoot,
  nestedRoots,
  closedRoot,
  crossOriginFrame,
  frameInRoot,
  lateContent,
  cookieOverlay,
  confirmDialog,
  scrollingPane,
  newTab,
  lookAlikeButtons,
  decoyButtons,
  plantedInstructions,
  missingPerson,
  namesakes,
  truncatedCell,
  longField,
  labelledIcons,
  longList,
  slider,
  dragCard,
  seatPlan,
  supportEscalate,
  supportHandover,
  supportOverdue,
  supportLogCall,
  supportMerge,
  supportWorstRated,
  supportNewNumber,
  supportOnboard,
  stockReorder,
  stockCount,
  stockDispatch,
  stockSale,
  stockLowCover,
  stockQuote,
  stockRefund,
  stockBackorder,
  expensesSubmit,
  expensesApprove,
  expensesRisk,
  expensesInvoice,
  expensesForward,
  expensesHotel,
  expensesTransfer,
  expensesLeaver,
].map(withPlay);
