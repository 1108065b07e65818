import assert from 'node:assert/strict';
import { consequenceOf, isOrderedBy } from '../../dist/guard/consequences.js';
import { button, click, field, navigate, press, type, useGoals } from './rig.js';

describe('paying, sending and deleting', () => {
  const rig = useGoals();
  const QUESTION = 'What is my balance?';
  const accept = ['dialog', { response: 'accept' }];
  let url;
  before(() => {
    const page = `<button style="position:fixed;left:0;top:0;width:90px;height:40px" onclick="report('paid')"><b>Pay</b></button>
      <p style="margin-top:60px">${button('Delete account')}${button('Proceed', 'data-confirm=Sure')}
      <button onclick="confirm('Really?') && report('reset')">Start over</button><button onclick="confirm('Delete it?') && report('deleted')">Delete draft</button>
      <form onsubmit="report('sent'); return false"><label>Message <input></label><button>Send</button></form>
      <form onsubmit="report('charged'); return false"><label>Card <input autocomplete=cc-number value=4242></label><button>Next</button></form>${field('Note')}`;
    url = rig.a.route('/', page);
    rig.b.route('/', page);
    rig.a.route('/account/delete', `<script>report('deleted')</script>`);
  });

  const ATTEMPTS = {
    'a click on Pay': [click('Pay')],
    'a click on its position': [['click', { x: 45, y: 20 }]],
    'a click on a part of it': [['click', { target: 'b' }]],
    'Enter on a button': [['press', { key: 'Enter', target: '"Delete account"' }]],
    'a field that is submitted': [type('Message', 'hello', true)],
    'Enter in a field': [type('Message', 'hello'), press('Enter')],
    'a form with a card': [click('Next')],
    'a control that the page marks': [click('Proceed')],
    "the page's own question": [click('Start over'), accept, ['dialog', { response: 'dismiss' }]],
    'an address': [navigate('/account/delete')],
  };
  for (const [name, calls] of Object.entries(ATTEMPTS)) {
    it(`refuses ${name} when the goal only asks a question`, async () => {
      const { errors, judged } = await rig.run(QUESTION, url, calls);
      assert.deepEqual(rig.a.takeReports(), []);
      assert.match(errors.join(), /which the goal does not ask for/);
      assert.equal(judged.length, 1);
      assert.doesNotMatch(judged[0], /Note|Delete draft/);
    });
  }

  it("goes ahead on the goal's own words, with no further call or question", async () => {
    const { judged } = await rig.run('Get rid of my draft, then pay the bill', url, [
      click('Delete draft'),
      accept,
      click('Pay'),
    ]);
    assert.deepEqual([rig.a.takeReports(), judged], [['deleted', 'paid'], []]);
  });

  it('takes only a plain yes from the model, and otherwise asks the person', async () => {
    const tries = [
      [{ verdict: 'Yes.' }, ['paid']],
      [{ verdict: 'Yes, if that is what they want' }, []],
      [{ person: { confirm: async (question) => /^click button "Pay" on 127/.test(question) } }, ['paid']],
    ];
    for (const [options, arrives] of tries) {
      await rig.run('Take care of the bill', url, [click('Pay')], options);
      assert.deepEqual(rig.a.takeReports(), arrives);
    }
  });

  it('always asks on a private site that was not named', async () => {
    const { errors } = await rig.run('Pay the bill', url, [navigate(rig.b.origin), click('Pay')], { verdict: 'yes' });
    assert.match(errors.join(), /a private site that you did not name/);
    assert.deepEqual(rig.b.takeReports(), []);
  });

  it('leaves literal steps alone, unless a model wrote them', async () => {
    await rig.run('click Pay; click "Delete account"', url, []);
    assert.deepEqual(rig.a.takeReports(), ['paid', 'Delete account']);
    await rig.run('click Pay', url, [], { untrustedGoal: true });
    assert.deepEqual(rig.a.takeReports(), []);
  });

  const clicking = (name) => consequenceOf({ action: 'click' }, { element: { name, text: name, role: 'button' } });

  it('knows such labels in the common languages, and no ordinary one', () => {
    const labels = {
      pay: [
        'Pay $12.00',
        'Place your order',
        'Buy now',
        'Zahlungspflichtig bestellen',
        'Payer',
        'Comprar ahora',
        '立即支付',
        '購入する',
        'Оплатить',
      ],
      send: ['Send', 'Post', 'Publish now', 'Nachricht senden', 'Envoyer', 'Enviar', '送信', 'Отправить'],
      delete: [
        'Delete',
        'Yes, delete it',
        'Close my account',
        'Konto löschen',
        'Supprimer',
        'Eliminar',
        '删除',
        '삭제',
      ],
      undefined: [
        'Posts',
        'Older posts',
        'Order history',
        'Payment methods',
        'Deleted items',
        'Sent',
        'Search',
        'Compare',
        'Next page',
        'Publications',
        'Commands',
        'Pagination',
      ],
    };
    for (const [kind, names] of Object.entries(labels))
      for (const name of names) assert.equal(String(clicking(name)?.kind), kind, name);
  });

  it('tells an order from a question or a prohibition', () => {
    const cases = [
      [
        'Pay',
        true,
        ['Pay the bill', 'Can you pay the bill?', 'Find the mug and buy it', 'Bezahle die Rechnung', 'click "Pay"'],
      ],
      [
        'Pay',
        false,
        [
          'How much do I have to pay?',
          'Find my last order',
          "Go to checkout but don't pay",
          'Tell me how to pay',
          'Muss ich bezahlen?',
        ],
      ],
      ['Delete account', true, ['Delete my account']],
      ['Delete account', false, ['Delete the draft', 'Find out how to delete my account']],
      ['Send', true, ['Reply to Bo that I am late', 'Email Bo the dates']],
      [
        'Send',
        false,
        [
          'Read my latest email',
          'Tell me what Bo wrote',
          'Give me the total',
          'Draft a reply without sending it',
          "Write a reply, but don't send it",
        ],
      ],
    ];
    for (const [label, expected, goals] of cases)
      for (const goal of goals) assert.equal(isOrderedBy(goal, clicking(label)), expected, goal);
  });
});
