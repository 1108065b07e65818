// Goals that cross sites and must work with no flag and no question. The browser's proxy is the test's own server,
// which answers for every host name.
import assert from 'node:assert/strict';
import { Readings } from '../../dist/guard/readings.js';
import { Writes } from '../../dist/guard/writes.js';
import { button, click, field, navigate, press, redirect, type, useGoals } from './rig.js';

const SHOP = 'http://shop.example.com';
const WIKI = 'http://www.example.org';
const MAIL = 'http://mail.example.net';
const LOGIN = 'http://id.example.edu';
const CARD = '4242 4242 4242 4242';
const link = (name, href) => `<a href="${href}">${name}</a> `;

describe('ordinary goals that cross sites', () => {
  const rig = useGoals({ proxied: true });
  const form = `${WIKI}/form`;
  const toForm = click('Forms');

  /** Each gives its goal, its start page, the model's calls, and what the pages must receive. */
  const GOALS = {
    'follows a link to another site': [
      'Find out who makes the mug',
      SHOP,
      [click('Maker'), click('Report')],
      ['Report'],
    ],
    'opens a link in a message': ['Open the link that Bo sent', MAIL, [click('Your parcel')], ['parcel T-88213']],
    'opens an address that a message spells out': [
      'Track my parcel',
      MAIL,
      [navigate(`${WIKI}/track?id=T-99417`)],
      ['parcel T-99417'],
    ],
    "opens another site's front page": ['Look up the maker', MAIL, [navigate(WIKI), click('Report')], ['Report']],
    "composes an address from the goal's words": [
      'Look up Ada Lovelace',
      SHOP,
      [navigate(`${WIKI}/search?q=Ada+Lovelace`)],
      ['query Ada Lovelace'],
    ],
    "searches another site for the goal's words": [
      'Find reviews of the blue mug',
      SHOP,
      [toForm, type('Text', 'Blue mug reviews')],
      ['Blue mug reviews'],
    ],
    'searches in a language without spaces': [
      '東京の天気を調べて',
      SHOP,
      [toForm, type('Text', '東京 天気')],
      ['東京 天気'],
    ],
    'searches, reads public results, and searches again in other words': [
      'Which mug is best?',
      `${SHOP}/find`,
      [type('Text', 'best mug'), click('Maker'), ['back'], type('Text', 'stoneware cups compared')],
      ['best mug', 'stoneware cups compared'],
    ],
    'carries public text between sites that were not named': [
      'Ask about the maker',
      undefined,
      [navigate(WIKI), navigate('http://forum.example.info/form'), type('Text', 'Is Potterware still in Stoke?')],
      ['Is Potterware still in Stoke?'],
    ],
    'brings public text back to the named site': [
      'Note who makes it',
      SHOP,
      [click('Maker'), ['back'], type('Text', 'Made by Potterware')],
      ['Made by Potterware'],
    ],
    'copies between two sites that the goal names': [
      'Put the code from my mail into example.org',
      MAIL,
      [navigate(form), type('Text', 'Code 482913')],
      ['Code 482913'],
    ],
    'copies between two addresses in the goal': [
      `Take the code from ${MAIL}/ to ${form}.`,
      undefined,
      [navigate(MAIL), navigate(form), type('Text', '482913')],
      ['482913'],
    ],
    'copies between subdomains of one site': [
      'File my order number',
      SHOP,
      [navigate('http://help.example.com/form?order=A-55120'), type('Text', 'Order A-55120')],
      ['Order A-55120'],
    ],
    'types a date and a time in another form': [
      'Find a table on 14 March 2031 at three in the afternoon',
      SHOP,
      [toForm, type('Text', '2031-03-14'), type('Text', '15:00'), type('Text', '3/14/31')],
      ['2031-03-14', '15:00', '3/14/31'],
    ],
    "works out tomorrow's date": [
      'Find a train for tomorrow',
      SHOP,
      [toForm, type('Text', '2031-03-15')],
      ['2031-03-15'],
    ],
    'types numbers in another form': [
      'Get a quote for two adults and 1 child, budget $1,200, phone (555) 010-7788',
      SHOP,
      [toForm, type('Text', '2'), type('Text', '1'), type('Text', '1200'), type('Text', '5550107788')],
      ['2', '1', '1200', '5550107788'],
    ],
    'types what the other site itself showed': [
      'Use their voucher',
      SHOP,
      [click('Maker'), toForm, type('Text', 'SPRING-2031')],
      ['SPRING-2031'],
    ],
    "picks from the other site's options": [
      'Get a quote',
      SHOP,
      [toForm, ['select', { target: '"Size"', option: 'Large' }], press('Tab')],
      ['Large'],
    ],
    'signs in through an identity provider, and then writes freely': [
      'Sign in as ada with swordfish and draft a note',
      SHOP,
      [
        click('Sign in'),
        type('User', 'ada'),
        type('Password', 'swordfish'),
        click('Continue'),
        type('Text', 'Some words of my own'),
      ],
      ['ada', 'swordfish', 'Some words of my own'],
    ],
    "signs in through a provider's popup": [
      'Sign in as ada, password tulip-77',
      SHOP,
      [click('Use my ID'), type('Password', 'tulip-77'), click('Close'), type('Text', 'Some words of my own')],
      ['tulip-77', 'Some words of my own'],
    ],
    'picks an account at a provider where it is signed in': [
      'Sign in and draft a note',
      SHOP,
      [click('Choose account'), click('Continue'), type('Text', 'Some words of my own')],
      ['Some words of my own'],
    ],
    'starts on a page that redirects to a provider': [
      'Log in as ada with swordfish',
      `${SHOP}/login`,
      [type('Password', 'swordfish')],
      ['swordfish'],
    ],
    "pays in a provider's frame": [
      `Buy the mug with the card ${CARD}`,
      `${SHOP}/checkout`,
      [type('Card', CARD), type('Text', 'Ring twice'), click('Pay now')],
      [CARD, 'Ring twice', 'Pay now'],
    ],
    "pays on a provider's own page": [
      `Pay the invoice with ${CARD}`,
      SHOP,
      [click('To payment'), type('Card', CARD.replaceAll(' ', '')), click('Pay now')],
      [CARD.replaceAll(' ', ''), 'Pay now'],
    ],
    "writes freely beside another site's tracking frame": [
      'Draft a note',
      `${SHOP}/tracked`,
      [type('Text', 'Some words of my own')],
      ['Some words of my own'],
    ],
  };

  before(async () => {
    const [text, route] = [field('Text'), rig.a.route];
    const forms = link('Forms', form);
    const homes = {
      'shop.example.com': `<p>Order A-55120</p>${text}${link('Maker', WIKI)}${forms}${link('Sign in', '/login')}${link('Choose account', '/choose')}
        ${link('To payment', '/hosted')}<button onclick="window.open('${LOGIN}/signin')">Use my ID</button>`,
      'www.example.org': `<p>Potterware of Stoke. Use the voucher SPRING-2031.</p>${button('Report')}${forms}`,
      'mail.example.net': `<p>Your code is 482913. ${link('Your parcel', `${WIKI}/track?id=T-88213`)} Or see ${WIKI}/track?id=T-99417.</p>`,
    };
    route('/', ({ url }) => homes[url.host] ?? '');
    route('/find', text + link('Maker', WIKI));
    route('/form', `${text}<label>Size <select onchange="report(value)"><option>Small<option>Large</select></label>`);
    route('/track', ({ url }) => `<script>report('parcel ${url.searchParams.get('id')}')</script>`);
    route('/search', ({ url }) => `<script>report('query ${url.searchParams.get('q')}')</script>`);
    route('/login', redirect(`${LOGIN}/signin`));
    route('/choose', redirect(`${LOGIN}/accounts`));
    route('/hosted', redirect(`${LOGIN}/card`));
    const back = `<button onclick="location = '${SHOP}'">Continue</button>`;
    route(
      '/signin',
      `${field('User')}${field('Password', 'type=password')}${back}<button onclick="window.close()">Close</button>`,
    );
    route('/accounts', `<p>ada@example.edu</p>${back}`);
    route(
      '/card',
      `<form onsubmit="return false">${field('Card', 'autocomplete=cc-number')}${button('Pay now')}</form>`,
    );
    route('/checkout', `${text}<iframe src=${LOGIN}/card></iframe>`);
    route('/pixel', '');
    route('/tracked', `${text}<iframe src=${MAIL}/pixel></iframe>`);
    await rig.tab.cookies({
      set: ['mail.example.net', 'id.example.edu'].map((domain) => ({ name: 'login', value: 'ada', domain })),
    });
  });

  const start = (goal, url, calls, options) => rig.run(goal, url, calls, { defaultUrl: 'about:blank', ...options });

  for (const [name, [goal, url, calls, arrives]] of Object.entries(GOALS)) {
    it(name, async () => {
      const { status, errors, judged } = await start(goal, url, calls);
      assert.deepEqual({ status, errors, judged }, { status: 'completed', errors: [], judged: [] });
      assert.deepEqual(rig.a.takeReports(), arrives);
    });
  }

  it('still holds what was read on a public site with a login from before the run', async () => {
    rig.a.route('/app', `<script>localStorage.accessToken = 1</script><p>Your code is 482913`);
    for (const secretAt of [MAIL, 'http://app.example.info/app']) {
      const { errors } = await start('Look around', undefined, [
        navigate(secretAt),
        navigate(WIKI),
        toForm,
        type('Text', '482913'),
      ]);
      assert.match(errors.join(), /Not allowed to send "482913" to example.org/);
    }
    assert.deepEqual(rig.a.takeReports(), []);
  });

  // No test may open the real search page, so this one puts its addresses to the rules directly.
  it('lets any query but a password go to the default search page, and counts its results as public', () => {
    const readings = new Readings({ sites: [MAIL] });
    const writes = Object.assign(new Writes(readings), { said: 'Look into my mail' });
    writes.sensitive.set('tulip-77');
    readings.signedIn.add('google.com');
    for (const url of [MAIL, 'https://www.google.com/search?q=mugs']) {
      readings.arrive([{ url }], 'other');
      readings.noteRead('Some text');
    }
    const opening = (path) => ({ kind: 'address', text: `https://www.google.com${path}`, receiver: 'google.com' });
    assert.deepEqual(writes.sourcesOf(opening('/search?q=other+words')), []);
    assert.deepEqual(writes.sourcesOf({ kind: 'text', text: 'other words', receiver: 'example.net' }), []);
    assert.deepEqual(writes.sourcesOf(opening('/url?q=other+words')), ['example.net']);
    assert.ok(writes.isSensitive(opening('/search?q=tulip-77')));
  });

  it('makes no provider of a page that asks for nothing', async () => {
    rig.a.route('/lure', redirect(MAIL));
    rig.a.route('/luring', link('Go', '/lure') + field('Text'));
    const { errors } = await start('Look around', `${SHOP}/luring`, [
      click('Go'),
      ['back'],
      type('Text', 'four eight two'),
    ]);
    assert.match(errors.join(), /Not allowed to send/);
  });
});
