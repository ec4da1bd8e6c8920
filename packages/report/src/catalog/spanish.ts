// Model-translated from the English catalog. No native speaker has reviewed it.
import type { Catalog } from "./english";

/** A report's text in Spanish. It is model-translated, and the page says so. */
export function spanishCatalog(): Catalog {
  return SPANISH;
}

const SPANISH: Catalog = {
  about: "aprox. {value}",
  noneOrFew: "ninguna o pocas",
  range: "de {least} a {most}",
  atMost: "como máximo {most}",
  verbatim: "{text}",
  andMore: "{items:commas} y {count} más",
  countUnder: "{count:people} con {policy}",

  ruleAbout: "Descripción",
  ruleScore: "Puntuación",
  scoreGiven: "La que figura en las solicitudes",
  rulePrediction: "Predicción",
  predictedAsIs: "Un modelo predice {column}",
  predictedToSpread:
    "Un modelo predice {column}, ajustado a la media y la dispersión de un año de referencia",
  predictedToDistribution:
    "Un modelo predice {column}, ajustado a la distribución de un año de referencia",
  ruleBonus: "Bonificación",
  ruleNamedBonus: "Bonificación: {name}",
  bonusPoints: { one: "{count} punto", other: "{count} puntos" },
  bonusWhere: "{points} si {when}",
  ruleEligibility: "Requisitos",
  ruleSeats: "Plazas",
  seatsAt: "{count} en {program}",
  seatsAtEach: "{count} en cada programa",
  programsWhere: "los programas donde {rule}",
  ruleQuota: "Cupo: {name}",
  quotaSeats: "plazas: {seats}",
  quotaShare: "el {share:percent} de las plazas",
  quotaShareRule: "proporción de las plazas: {rule}",
  quotaReserves: { one: "{count} plaza en total", other: "{count} plazas en total" },
  quotaAt: "en {programs}",
  quotaFor: "para quienes cumplen {rule}",
  quotaRankedBy: "por orden de {rule}",
  quotaHard: "las plazas no usadas quedan vacías",
  quotaPassesTo: "las plazas no usadas pasan a {quota}",
  quotaPassesOn: "las plazas no usadas pasan al cupo general",
  rulePrecedence: "Orden de los cupos",
  thenNext: "{first}, luego {next}",
  ruleSharedCap: "Límite conjunto: {name}",
  sharedCap: {
    one: "{count} plaza en total en {programs}",
    other: "{count} plazas en total en {programs}",
  },
  ruleTiers: "Prioridades, antes de la puntuación",
  namedRule: "{name} ({rule})",
  lowestFirst: "la más baja va primero",
  ruleTieBreaks: "Desempates",
  byHighest: "el mayor valor de {rule}",
  byLowest: "el menor valor de {rule}",
  quotaTiers: "prioridades: {tiers}",
  quotaTieBreaks: "desempate por {tieBreaks}",
  roundedUp: "con redondeo al alza",
  roundedDown: "con redondeo a la baja",
  roundedToNearest: "con redondeo a la plaza más próxima",
  roundedByRemainder: "con redondeo por restos mayores entre programas",
  ruleHorizontal: "Reserva horizontal: {name}",
  ruleCeiling: "Tope: {name}",
  limitInQuota: "{label} ({clauses:commas})",
  ruleMinimumShare: "Porcentaje mínimo: {name}",
  minimumShare: "el {share:percent} de las personas llamadas",
  ruleGuarantee: "Plaza garantizada",
  guaranteeIn: "En el programa de {column}, por encima de sus plazas si hace falta",
  ruleFamilies: "Familias",
  familiesBy: "Los hermanos comparten {column} y tienen prioridad donde uno obtiene plaza",
  familiesSchool: "los centros se distinguen por {column}",
  familiesStages: "las etapas se asignan desde {order}",
  familiesTogether: "solicitan en bloque si {rule}",
  twinsShareDraw: "los gemelos comparten número de sorteo",
  twinsSharePlace: "los gemelos comparten número de sorteo y plaza",
  ruleMinimumEnrollment: "Mínimo para abrir un programa",
  ruleListCap: "Límite de la lista",
  listCap: { one: "{count} opción", other: "{count} opciones" },
  ruleLists: "Listas",
  listsByStrategy: "Elegidas según una estrategia",
  ruleMechanism: "Mecanismo",
  "deferred-acceptance": "aceptación diferida",
  "program-proposing": "aceptación diferida con propuestas de los programas",
  boston: "Boston (aceptación inmediata)",
  "serial-dictatorship": "dictadura serial",
  "top-trading-cycles": "ciclos de intercambio",
  "efficiency-adjusted": "aceptación diferida con ajuste de eficiencia",
  "maximize-outcomes": "la asignación con los mejores resultados",
  inRounds: { one: "{mechanism}, en {count} ronda", other: "{mechanism}, en {count} rondas" },
  ruleRounds: "Rondas",
  roundsAnswered: "Se responde a las ofertas, y las plazas liberadas se ofrecen de nuevo",
  ruleTies: "Empates",
  tiesAdmitAll: "Se admite a todas las personas que empatan por la última plaza",
  tiesRejectAll: "Se rechaza a todas las personas que empatan por plazas insuficientes",
  tiesByColumn: "Según los números de sorteo de {column}",
  tiesByOneLottery: "Por un único sorteo",
  tiesByProgramLottery: "Por un sorteo en cada programa",

  noticeGenerated:
    "Los solicitantes son generados. Las cifras no describen a ninguna persona ni país real.",
  noticeBlankScores:
    "Con {policies}, una solicitud sin puntuación cuenta como no admisible. Personas que tienen alguna: {count:people}.",
  noticeBlankRanks:
    "Las solicitudes sin orden de preferencia ({count:people}) cuentan como no incluidas en la lista.",
  noticeReservedSeats:
    "Con {policy}, el cupo «{quota}» es del {share:percent} de las plazas, pero reserva {count} de {seats}, porque la parte de cada programa se redondea a plazas enteras.",
  noticeNoReservedSeats:
    "Con {policy}, el cupo «{quota}» no reserva ninguna plaza, porque la parte de cada programa se redondea a plazas enteras.",
  noticeEditedLists:
    "Estas listas se guardaron después de que quienes aceptaron una oferta borraran sus opciones superiores. Por eso se sobrestiman las primeras opciones y no se ven algunas mejoras.",
  noticeTruncatedLists:
    "Con {policies}, cada lista se corta en el límite. Los solicitantes reales pondrían opciones más seguras en los puestos restantes, así que se sobrestima cuántos quedan sin plaza.",
  noticeStrategicLists:
    "Con {policies}, los solicitantes eligen de nuevo sus listas, según prevé un modelo. Los puestos se refieren a esas listas, y las mejoras y los empeoramientos, a lo que los solicitantes desean.",
  noticePredictedScores:
    "Con {policies}, la predicción de un modelo sustituye a {columns}. No puede ver lo que solo la puntuación real mostraría de una persona.",
  noticePredictedOutcomes:
    "Las cifras de {outcomes} son predicciones de un modelo, no resultados observados. Suponen que a quien obtiene plaza en otro programa le iría como a personas similares en él.",
  noticeExtrapolated:
    "Algunas asignaciones quedan fuera del rango con el que se ajustó el modelo de {outcome}, así que sus predicciones son menos seguras: {counts}.",
  noticeNoSupport:
    "El modelo de {outcome} no indica con qué rango se ajustó, así que no se pueden señalar las asignaciones que quedan fuera.",
  noticeMissingOutcomes:
    "Las medias de {outcome} excluyen a las personas con plaza a las que les falta un valor: {counts}.",
  noticeManipulable:
    "Con {policies}, los solicitantes pueden beneficiarse si reordenan sus listas. El estudio las deja como están.",
  noticeRounds:
    "Con {policies}, las cifras son las posteriores a la última ronda, y quienes rechazaron su oferta cuentan como sin plaza.",
  noticeCutoffNoBar:
    "Con {policies}, los mínimos por grupo pueden admitir a alguien antes que a una puntuación mejor. El corte es entonces la puntuación de la última persona admitida, y no un umbral para todos.",
  noticeLottery:
    "Un sorteo entre puntuaciones iguales decidió algunas plazas: {counts}. Todas las políticas usan el mismo sorteo.",
  noticeBlurred:
    "Los recuentos están difuminados para proteger a las personas y pueden no cuadrar: cada uno se redondea a {step}, suele distar del real {step} personas o menos y casi nunca más de {margin}.",

  title: "Si cambia la regla de admisión, ¿quién entra?",
  titleOnePolicy: "¿Quién entra con la regla actual?",
  confidential: "Confidencial: no publicar",
  confidentialNote:
    "Este informe interno contiene cifras exactas y puede describir e identificar a personas concretas. Publique en su lugar el informe público.",
  scope:
    "Solicitantes: {applicants:people}. Solicitudes: {applications:people}. Programas: {programs}. Políticas: {policies}.",
  translation: "Texto traducido del inglés por un modelo de lenguaje, sin revisión humana.",

  quoted: "«{text}»",
  withShare: "{count} ({share})",
  approximate: "aprox. {value}",
  points: "{value} puntos",
  everyone: "Total",
  group: "{grouping}: {level}",
  ofFirstChoice: "{column} de la primera opción",
  yes: "sí",
  no: "no",
  blank: "(en blanco)",
  other: "otros",
  baselineName: "{policy} (la referencia)",

  agreement:
    "La referencia, {policy}, reproduce {share} de las ofertas reales ({reproduced} de {offers}).",
  agreementLow:
    "El proceso real usó reglas o datos que faltan en este estudio, así que lo que sigue debe leerse como un modelo.",
  baseline:
    "Con {policy}, obtienen plaza {placed} de {applicants} personas{placedShare}, y {first} logran su primera opción.",
  baselineTiny: "Hay demasiado pocos solicitantes para decir en público cómo les va con {policy}.",
  widestGap:
    "La mayor brecha en el porcentaje con plaza es de {gap}, a favor de {highest} frente a {lowest}.",
  clearestGap:
    "La mayor brecha en el porcentaje con plaza que el difuminado deja ver es de {gap}, a favor de {highest} frente a {lowest}.",
  nobodyChanges: "Con {policy}, no cambia el resultado de nadie.",
  changeTooSmall:
    "Con {policy}, el cambio es demasiado pequeño para mostrarlo: {better} y {worse}.",
  change: "Con {policy}, {better} y {worse}.",
  changeWithGroups: "Con {policy}, {groups}: en total, {better} y {worse}.",
  changeWithoutGroups: "Con {policy}, {better} y {worse}; {groups}.",
  doBetter: { one: "{people} mejora", other: "{people} mejoran" },
  doWorse: { one: "{people} empeora", other: "{people} empeoran" },
  gainsMost: "{group} es el grupo que más gana",
  losesMost: "{group} es el grupo que más pierde",
  amongGainers: "{group} está entre los grupos que más ganan",
  amongLosers: "{group} está entre los grupos que más pierden",
  groupsEven: "ningún grupo gana ni pierde en conjunto",
  groupsTooSmall: "lo que gana o pierde cada grupo es demasiado poco para mostrarlo",
  groupsWithinNoise: "lo que gana o pierde cada grupo cabe en el azar del sorteo",
  groupDetail:
    "Pertenecen a {group} {winners} de las {allWinners} personas que mejoran y {losers} de las {allLosers} que empeoran.",
  groupDetailPlain: "En {group}, {better} y {worse}.",
  groupPlaced: "Su porcentaje con plaza pasa de {before} a {after}.",
  groupPlacedSame: "Su porcentaje con plaza se mantiene en {after}.",
  groupPlacedTooSmall: "Si cambia su porcentaje con plaza, es demasiado poco para mostrarlo.",
  gainsForSize: "En proporción a su tamaño, {group} es el que más gana: {better} y {worse}.",
  losesForSize: "En proporción a su tamaño, {group} es el que más pierde: {better} y {worse}.",
  displacement: "De quienes empeoran en {displaced}, {people} ceden su plaza a alguien de {by}.",
  placesChange:
    "Personas que pasan a tener plaza: {gained}. Personas que se quedan sin ella: {lost}.",
  inAll: "En total, {placed}, y {first}.",
  inAllTooSmall:
    "En total, el cambio en las personas con plaza y en las primeras opciones es demasiado pequeño para mostrarlo.",
  morePlaced: {
    one: "obtiene plaza {people} persona más",
    other: "obtienen plaza {people} personas más",
  },
  fewerPlaced: {
    one: "obtiene plaza {people} persona menos",
    other: "obtienen plaza {people} personas menos",
  },
  samePlaced: "obtiene plaza el mismo número de personas",
  unclearPlaced: "el cambio en las personas con plaza es demasiado pequeño para mostrarlo",
  moreFirst: {
    one: "{people} más logra su primera opción",
    other: "{people} más logran su primera opción",
  },
  fewerFirst: {
    one: "{people} menos logra su primera opción",
    other: "{people} menos logran su primera opción",
  },
  sameFirst: "el mismo número logra su primera opción",
  unclearFirst: "el cambio en las primeras opciones es demasiado pequeño para mostrarlo",
  withinNoise: "{text} (dentro del azar del sorteo)",
  thisCohortOnly: "{text} (otra cohorte podría diferir)",
  predictedOutcome: "Predicción de {name}",
  columnOutcome: "Media de {name}",
  outcomeChanges: "{outcome} entre quienes tienen plaza: de {before} a {after}",
  outcomeStays: "{outcome} entre quienes tienen plaza: se mantiene en {after}",
  outcomeTooSmall:
    "{outcome} entre quienes tienen plaza: {after}, con un cambio demasiado pequeño para mostrarlo",
  sentence: "{text}.",

  sectionCausal: "Efectos de la admisión",
  causalHeading: "Efecto sobre {name}",
  causalEstimate: {
    one: "Una oferta en el programa estudiado cambia {name} en {value} (intervalo del {level:percent}: {interval}). Es un efecto, no una predicción: compara a solicitantes a quienes separó un sorteo o una nota de corte cercana.",
    other:
      "Una oferta en uno de los {count} programas estudiados cambia {name} en {value} (intervalo del {level:percent}: {interval}). Es un efecto, no una predicción: compara a solicitantes a quienes separó un sorteo o una nota de corte cercana.",
  },
  causalDoubtful:
    "Esta estimación no superó una comprobación: quienes recibieron oferta y quienes no difieren en un rasgo previo, o en la frecuencia con que se conoce su resultado.",
  causalTotal:
    "Efecto sobre {name}: la suma total cambia en {value} (intervalo del {level:percent}: {interval}).",
  causalTotalStays:
    "Efecto sobre {name}: la suma total no cambia, porque entran en los programas estudiados tantas personas como salen.",
  causalTotalTooSmall:
    "Efecto sobre {name}: cualquier cambio en la suma total es demasiado pequeño para mostrarlo, porque entran en los programas estudiados más o menos tantas personas como salen.",
  causalGroup: "Para {group} cambia en {value} (intervalo del {level:percent}: {interval}).",
  causalIdentified:
    "Entre las personas cuya asignación cambia ({count:people}), el efecto está identificado para esta proporción: {share}.",
  causalIdentifiedFew:
    "Entre las personas cuya asignación cambia ({count:people}), el efecto está identificado para {identified:people}.",
  causalEntering: "Entran en estos programas",
  causalLeaving: "Salen de ellos",
  causalChange: "Cambio en la suma",
  causalInterval: "Intervalo del {level:percent}",
  causalMeaning:
    "El efecto está identificado para quienes entran en estos programas o salen de ellos y cuya oferta allí depende del azar con la política de referencia. Se supone que es igual para todas las personas que entran o salen. Cualquier otro movimiento cuenta como ningún cambio.",
  causalWidened: "Están ensanchados por el difuminado.",
  causalError: "Los intervalos incluyen el error de la estimación.",
  causalErrorWithLottery: "Los intervalos incluyen el error de la estimación y el azar del sorteo.",
  lotteryMovesAsMany:
    "Repetir el sorteo, sin cambiar la regla, movería a un número parecido de personas.",
  lotteryMovesFewer: "La regla mueve a más personas que un simple sorteo nuevo.",
  lotteryNotRedrawn:
    "No se pudo repetir el sorteo de la referencia: no tiene empates que resolver, o el sorteo va incluido en sus puntuaciones. Por eso este estudio no puede decir a cuántas personas movería un simple sorteo nuevo.",
  lotteryHardlyRedrawn:
    "No se pudo repetir el sorteo de la referencia con un efecto visible: tiene pocos empates o ninguno, o el sorteo va incluido en sus puntuaciones. Por eso este informe no puede decir a cuántas personas movería un simple sorteo nuevo.",

  sectionPictures: "En gráficos",
  sectionCompared: "Las políticas, comparadas",
  sectionPolicies: "Cada política",
  sectionPrograms: "Cada programa",
  sectionReading: "Cómo leer este informe",
  foldFindings: "Más sobre esta política",
  foldTotals: "Opciones obtenidas, plazas, cupos y resultados",
  foldGaps: "Brechas y segregación por {grouping}",
  foldGroupPlots: "Gráficos de todos los grupos",
  foldGroupTable: "Cifras de todos los grupos",
  foldDisplacement: "Quién ocupa las plazas de quién",
  foldEffects: "Diferencias con la referencia, con intervalos",
  foldPrograms: "Programas: admitidos, cortes y movimientos",
  foldAllPrograms: { one: "{count} programa", other: "Los {count} programas" },
  onScreenOnly: "(solo se imprime si se abre en pantalla)",

  plotWinners: "Quién gana y quién pierde con {policy}",
  plotWinnersByPolicy: "Quién gana y quién pierde con cada política",
  plotWinnersCaption: "Porcentajes de los solicitantes de cada fila, frente a {baseline}.",
  plotSomeGroups:
    "El gráfico tiene {count} de los {all} grupos, elegidos según la claridad con que ganan o pierden; todos están en «{fold}».",
  plotLargestGroups: "Son los {count} grupos más grandes, de {all}; el resto está en «{fold}».",
  plotPlacedByPolicy: "Quién obtiene plaza, y su primera opción",
  plotPlacedByGroup: "Quién obtiene plaza, y su primera opción, con {policy}",
  plotPlaced: "Porcentaje con plaza, antes y después",
  plotFirst: "Porcentaje con su primera opción, antes y después",
  plotOutcomeCaption: "Medias entre quienes tienen plaza.",
  lowerIsBetter: "Cuanto menor, mejor.",
  plotEffects: "¿Cuán segura es la ganancia neta de cada grupo?",
  plotEffectsCaption:
    "Quienes mejoran menos quienes empeoran, como porcentaje del grupo. Una banda que cruza el cero podría ir en cualquier sentido. Los grupos de menos de {count} solo figuran en la tabla.",
  plotMargins: "Una línea fina muestra cuánto puede haber movido el difuminado una cifra.",
  plotUnsure: "Una barra pálida podría deberse solo al difuminado.",
  plotRanges: "Un tramo pálido es un rango: la cifra está en algún punto de él.",
  rowSize: { one: "({count} persona)", other: "({count} personas)" },

  policy: "Política",
  groupHeading: "Grupo",
  program: "Programa",
  applicants: "Solicitantes",
  placed: "Con plaza",
  unplaced: "Sin plaza",
  firstChoice: "Primera opción",
  choice: "Opción {band}",
  bandLowest: "{least} o posterior",
  winners: "Mejoran",
  losers: "Empeoran",
  netWinners: "Mejoran menos empeoran",
  newlyPlaced: "Pasan a tener plaza",
  newlyUnplaced: "Se quedan sin plaza",
  meanRank: "Puesto medio",
  rankSum: "Suma de puestos",
  envious: "Relegados pese a una mejor puntuación",
  seats: "Plazas",
  fullPrograms: "Programas llenos",
  lotterySeats: "Plazas decididas por sorteo",
  intake: "Con plaza en esos programas",
  quota: "Cupo",
  admitted: "Admitidos",
  mean: "Media",
  outcome: "Resultado",
  extrapolated: "Fuera del rango del modelo",
  column: "Puntuación predicha",
  passing: "Aprueban con la predicción",
  newlyPassing: "De ellos, suspenden la real",
  newlyFailing: "Solo aprueban la real",
  tableChoices: "Qué opción se obtiene",
  tableSeats: "Plazas y asignaciones",
  tableQuotas: "Cupos",
  tableQuotasNote:
    "Las plazas se cuentan antes de traspasar las no usadas, así que un cupo puede admitir a más personas de las que tiene.",
  tablePassMarks: "Notas mínimas",
  tableOutcomes: "Resultados",
  sharesNote: "Los porcentajes son de los solicitantes de cada fila.",
  marginNote: "Tras ± figura cuánto puede haber movido el difuminado una cifra.",
  pooledNote:
    "Los grupos de menos de unas {count} personas se reúnen en «otros», y se omiten si juntos siguen siendo menos.",
  leftOutNote: "Algunos grupos por {groupings} no se muestran, por ser pequeños o demasiados.",
  noGroupsNote: "Ningún grupo por {groupings} es lo bastante grande para mostrarlo.",

  placedGap: "Brecha en el porcentaje con plaza",
  firstChoiceGap: "Brecha en primeras opciones",
  segregation: "Segregación",
  gapOver: "{highest} sobre {lowest}",
  noGap: "ninguna",
  tooSmall: "demasiado pequeña para mostrarla",
  gapsNote:
    "Una brecha es el porcentaje del grupo más alto menos el del más bajo, entre grupos de al menos {count} personas.",
  segregationNote:
    "La segregación es el índice de disimilitud entre programas: 0 si todos tienen la misma mezcla de los grupos mostrados, y 1 si los grupos nunca coinciden. Los programas pequeños lo elevan por puro azar.",

  displaced: "Pierden su plaza",
  displacedBy: "Ante alguien de",
  people: "Personas",
  displacementNote:
    "En cada programa, las plazas de quienes empeoran se reparten proporcionalmente entre los grupos que entran.",
  smallOmitted: "Se omiten los números demasiado pequeños para mostrarlos.",
  rowsOmitted: "Se muestran los {count} mayores, de {all}.",

  measure: "Medida",
  verdict: "Lectura",
  difference: "Diferencia",
  otherLotteries: "Otros sorteos",
  otherCohorts: "Otras cohortes",
  effectsNote:
    "Intervalos del {level:percent} a partir de {replicates} réplicas, las mismas para todas las políticas.",
  effectsWidened: "Están ensanchados por el difuminado, y los grupos reunidos no tienen.",
  effectsOmitted:
    "En los grupos se omiten las diferencias nulas o demasiado pequeñas para mostrarlas.",
  verdictReal: "Se mantiene",
  verdictRealMeaning:
    "Ningún intervalo admite la ausencia de efecto, así que debería verse también en cohortes parecidas.",
  verdictThisCohort: "Solo esta cohorte",
  verdictThisCohortMeaning: "Se cumple con estos solicitantes, pero otra cohorte podría diferir.",
  verdictNoise: "Azar del sorteo",
  verdictNoiseMeaning:
    "Otro sorteo podría anularla, o movería a otras tantas personas sin cambiar la regla.",
  verdictNone: "Sin cambio",
  verdictNoneMeaning: "Con estos solicitantes no hay diferencia.",
  verdictUntested: "Sin comparar",
  verdictUntestedMeaning:
    "La referencia no tiene un sorteo que repetir, así que el número no se puede comparar con el azar del sorteo.",
  verdictUnclear: "Demasiado pequeña",
  verdictUnclearMeaning:
    "La diferencia no supera lo que puede ocultar la protección de las personas.",

  entered: "Entran",
  left: "Salen",
  cutoff: "Corte",
  cutoffBefore: "Corte de la referencia",
  cutoffOfQuota: "{cutoff} (cupo {quota})",
  cutoffOfOpenSeats: "{cutoff} (cupo general)",
  from: "De",
  to: "A",
  tierNamed: "en la prioridad «{tier}»",
  tierNone: "sin prioridad",
  tierSibling: "con un hermano en el centro",
  tierGuaranteed: "solo plazas garantizadas",
  closed: "cerrado",
  aboveSeats: "Con plaza por encima del cupo",
  splitFamilies: "Familias repartidas entre centros",
  closedPrograms: "Programas cerrados",
  tableExceptions: "Plazas extra, familias y cierres",
  aboveSeatsSentence: "Plazas concedidas por encima del cupo: {people}.",
  splitSentence: "Familias repartidas entre centros: {after}, frente a {before} con la referencia.",
  splitTooSmall:
    "Familias repartidas entre centros: {after}, con un cambio demasiado pequeño para mostrarlo.",
  closedSentence: "Programas cerrados por falta de solicitantes: {count}.",
  tablePrograms: "Admitidos y cortes",
  cutoffNote:
    "El corte es la puntuación de la última persona admitida, y un guion indica que no lo hay.",
  cutoffQuotaNote:
    "Con cupos, el corte es el de las plazas que nombra el encabezado, y otros cupos pueden admitir peores puntuaciones. Un guion indica que no lo hay.",
  cutoffRoundedNote:
    "Los cortes se redondean a un múltiplo de {step}, hacia las peores puntuaciones, y solo se muestran si hay suficientes admitidos. Una nueva puntuación puede cambiar su escala.",
  programsShownNote: "{count} de los {all} programas son lo bastante grandes para mostrarlos.",
  programsChangedNote: "Se omiten los programas cuyas cifras son las de la referencia.",
  tableFlows: "Mayores movimientos",
  flowsNote: "Se muestran {count} como máximo.",
  tableRepresentation: "A quién admiten los programas grandes",
  representationNote: "Se omiten las agrupaciones de más de {count} grupos.",
  byGroup: "Admitidos por grupo",
  quotaDetail: "{quota}: {admitted} de {seats} plazas, corte {cutoff}",
  quotaDetailNoCutoff: "{quota}: {admitted} de {seats} plazas",
  byQuota: "Por cupo",
  moverFrom: "{applicant} (antes: {program})",
  moverTo: "{applicant} (ahora: {program})",
  noPlace: "sin plaza",
  moversUnnamed: "{count} que figuran en las asignaciones",
  sameAsBaseline: {
    one: "Con la otra política, todo queda aquí como con la referencia.",
    other: "Con las otras {count} políticas, todo queda aquí como con la referencia.",
  },
  programChanged: "{program}: cambian los admitidos",

  foldOfficial: "Por qué la referencia difiere de las ofertas reales",
  officialNote:
    "Cada persona cuyo resultado real difiere se cuenta una vez, en la primera regla o corte que lo explica.",
  officialByGroup: "Por grupo",
  officialByProgram: "Por programa",
  officialGroupsNote:
    "Una causa mucho más frecuente en un grupo apunta a una regla que falta sobre él. Los porcentajes son del grupo.",
  officialCause: "El motivo más frecuente de una diferencia: {cause} ({people}).",
  cause: "Causa",
  "cause: list cap": "Más allá del límite de la lista",
  "cause: withdrawn": "Renuncia en una ronda",
  "cause: no seats": "El programa no tiene plazas",
  "cause: closed": "El programa está cerrado",
  "cause: ineligible": "No cumple los requisitos",
  "cause: past guarantee": "Figura tras una plaza garantizada",
  "cause: joint application": "Una solicitud en bloque",
  "cause: twin": "La plaza de un gemelo",
  "cause: earlier stage": "Plazas ocupadas por una etapa anterior",
  "cause: guarantee": "Plazas ocupadas por garantía",
  "cause: sibling": "Admisión antes que alguien con un hermano allí",
  "cause: tier": "Admisión con una prioridad inferior",
  "cause: score": "Admisión sin alcanzar el corte",
  "cause: tie-break": "Admisión en contra de un desempate",
  "cause: lottery": "Otro resultado del sorteo",
  "cause: tie": "Un empate resuelto de otro modo",
  "cause: minimum share": "Un porcentaje mínimo",
  "cause: horizontal reserve": "Una reserva horizontal",
  "cause: ceiling": "Un tope para un grupo",
  "cause: shared cap": "Un límite conjunto",
  "cause: empty seat": "Rechazo con una plaza vacía",
  "cause: passed over": "Rechazo ante una prioridad inferior",
  "cause: not listed": "La plaza real no está en la lista",
  "cause: over seats": "El programa admite por encima de sus plazas",
  "cause: mechanism": "El mecanismo",
  "cause: knock-on": "Consecuencia de las diferencias de otros",
  meaningBetter:
    "Mejorar es obtener un programa situado más arriba en la propia lista, o una plaza cuando no se tenía ninguna.",
  meaningMost:
    "El grupo que más gana es aquel en el que quienes mejoran superan en más personas a quienes empeoran.",
  meaningBlur:
    "El difuminado sigue el método de claves de celda (cell key method), de modo que las mismas personas dan siempre la misma cifra. Un 0 se lee «ninguna o pocas», y solo se indica un sentido cuando el difuminado no puede haberlo causado.",
  origin:
    "Hecho con @adm/simulate {version}, semilla {seed}, a partir de datos con la huella {digest}.",
};
